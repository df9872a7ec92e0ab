export type Breakpoint = {
    tool: string;
    /**
     * Empty holds every call of the tool.
     */
    text: string;
};
