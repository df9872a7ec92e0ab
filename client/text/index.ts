import type { Lang } from '../../generated/types.ts'
import { en, type Text } from './en.ts'
import { zh } from './zh.ts'

export type { Text }
export const TEXTS: Record<Lang, Text> = { en, zh }
