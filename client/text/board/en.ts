const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec']

export const en = {
  search: 'Search cards',
  undo: 'Undo',
  redo: 'Redo',
  save: 'Save',
  cancel: 'Cancel',
  delete: 'Delete',
  none: 'None',
  overdue: 'Overdue',
  trashed: (cards: number) => `Moved ${cards === 1 ? 'the card' : `${cards} cards`} to the trash.`,
  date: (month: number, day: number, year?: number) => `${MONTHS[month - 1]} ${day}${year ? `, ${year}` : ''}`,
  priorities: { high: 'High', medium: 'Medium', low: 'Low' },
  colors: {
    red: 'Red',
    orange: 'Orange',
    yellow: 'Yellow',
    green: 'Green',
    blue: 'Blue',
    purple: 'Purple',
    grey: 'Grey',
  },
  fields: { title: 'Title', note: 'Note', label: 'Label', priority: 'Priority', color: 'Colour', dueDate: 'Due date' },

  templates: {
    title: 'Start a board for this workspace',
    hint: 'You and the model plan on it together. Columns can be changed later.',
    basic: { name: 'Basic', columns: ['To do', 'Doing', 'Done'] },
    development: { name: 'Development', columns: ['Backlog', 'In progress', 'Review', 'Done'] },
    bugs: { name: 'Bugs', columns: ['Reported', 'Fixing', 'Verifying', 'Closed'] },
  },

  filter: {
    name: (chosen: number) => (chosen > 0 ? `Filter (${chosen} on)` : 'Filter'),
    all: 'All cards',
    priority: (priority: string) => `${priority} priority`,
    label: (label: string) => `Label: ${label}`,
    noMatch: 'No matching cards',
  },

  select: { name: 'Select cards', all: 'Select all', count: (cards: number) => `${cards} selected` },

  column: {
    add: 'Add column',
    title: 'Column name',
    menu: (title: string) => `Column actions: ${title}`,
    rename: 'Rename',
    delete: 'Delete column',
    cardsMoveTo: (title: string) => `Its cards move to ${title}.`,
    deleted: 'The column was deleted.',
  },

  card: {
    add: 'Add card',
    title: 'Card title',
    addedUnderFilter: 'Added. The search or filter may hide it.',
    menu: (title: string) => `Card actions: ${title}`,
    edit: 'Edit…',
    editing: 'Edit card',
    duplicate: 'Duplicate',
    up: 'Move up',
    down: 'Move down',
    to: (column: string) => `Move to ${column}`,
    toWorkspace: 'Move to another workspace',
    noWorkspace: 'There is no other workspace',
    movedAway: (workspace: string) => `Moved the card to ${workspace}.`,
    hasGone: 'Someone removed this card from the board meanwhile.',
    saveAsNew: 'Save as new card',
    contested: (field: string) => `${field}: someone changed this meanwhile. Saving replaces their version.`,
  },

  moving: {
    hint: 'Enter opens the card. Space picks it up. Arrow keys go to other cards.',
    place: (column: string, position: number, of: number) => `${column}, position ${position} of ${of}.`,
    pickedUp: (title: string, place: string) =>
      `Picked up “${title}”: ${place} Arrow keys move it, Space drops it, Escape cancels.`,
    dropped: (title: string, place: string) => `Dropped “${title}”: ${place}`,
    putBack: (title: string, place: string) => `Put “${title}” back: ${place}`,
  },

  start: {
    name: 'Start as a task',
    again: 'Start again',
    hint: 'It runs as a session of its own, in a new worktree if this is a Git repository.',
    hintAgain: 'A new session gets this card, with the last answer, branch and changed files.',
    budget: 'Budget (optional)',
    submit: 'Start',
    starting: 'Starting…',
    started: 'The task has started.',
    accept: 'Accept',
    accepted: 'Accepted',
  },

  trash: {
    name: 'Trash',
    empty: 'The trash is empty.',
    restore: 'Restore',
    purge: 'Delete for good',
    purgeAll: 'Empty trash',
  },
}

export type BoardText = typeof en
