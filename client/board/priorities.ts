import type { Priority } from '../../generated/types.ts'

export const PRIORITIES: Priority[] = ['high', 'medium', 'low']
