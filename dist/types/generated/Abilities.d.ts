/**
 * Which of the three controls would do something now.
 */
export type Abilities = {
    pause: boolean;
    resume: boolean;
    cancel: boolean;
};
