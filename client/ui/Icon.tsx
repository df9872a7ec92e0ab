/** Paths on a 16 px grid. */
const OUTLINES = {
  pause: 'M5.5 3.25v9.5M10.5 3.25v9.5',
  resume: 'M4.75 3.1v9.8L12.75 8z',
  cancel: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2',
  addCard: 'M4.5 3h7a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM8 5.75v4.5M5.75 8h4.5',
  branch: 'M4.5 5.25v5.5M4.5 2.25a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3zM4.5 10.75a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3zM11.5 3.25a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3zM11.5 6.25c0 3-7 1.5-7 4.5',
  followUp: 'M3 2.75V7.5A2.5 2.5 0 0 0 5.5 10H13M10 6.75L13.25 10 10 13.25',
  chevron: 'M5 6.75l3 3 3-3',
  close: 'M4 4l8 8M12 4l-8 8',
  check: 'M3.25 8.5l3 3 6.5-7',
  warning: 'M8 2.25l6.25 11H1.75zM8 6.5v3M8 11.4v.1',
  info: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5.1v.1',
  waiting: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.75V8l2.1 1.5',
  flag: 'M4 14V2.75h8.25L10.25 6l2 3.25H4',
  frozen: 'M8 1.75v12.5M2.6 4.9l10.8 6.2M2.6 11.1l10.8-6.2M6.4 2.7L8 4.2l1.6-1.5M6.4 13.3L8 11.8l1.6 1.5',
  retry: 'M13.25 8a5.25 5.25 0 1 1-1.9-4.05l1.4 1.3M13 2.25V5.5H9.75',
  plus: 'M8 3v10M3 8h10',
  more: 'M3.5 8h.01M8 8h.01M12.5 8h.01',
  search: 'M7.25 2.75a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3',
  filter: 'M2.25 4h11.5M4.5 8h7M6.75 12h2.5',
  select: 'M5 2.5h6A2.5 2.5 0 0 1 13.5 5v6a2.5 2.5 0 0 1-2.5 2.5H5A2.5 2.5 0 0 1 2.5 11V5A2.5 2.5 0 0 1 5 2.5zM5.5 8.2l1.8 1.8 3.2-3.75',
  undo: 'M5.5 2.75l-3 3 3 3M2.5 5.75h7.25a3.6 3.6 0 0 1 0 7.25H6',
  redo: 'M10.5 2.75l3 3-3 3M13.5 5.75H6.25a3.6 3.6 0 0 0 0 7.25H10',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M3.9 4.5l.6 9h7l.6-9M6.75 7.25v3.5M9.25 7.25v3.5',
  tasks: 'M2.25 2.75v4l3.25-2zM8.5 4.75h5.5M2.5 9.5v3.75M5 9.5v3.75M8.5 11.4h5.5',
}

export type IconName = keyof typeof OUTLINES

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="tc-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  )
}
