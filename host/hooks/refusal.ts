// The result of a call that does not run, worded as DSH words a denied one.
import type { ToolResult } from '../dsh/types.ts'

export function refused(reason: string): ToolResult {
  return { isError: true, content: [{ type: 'text', text: `Error: ${reason}` }], error: { message: reason } }
}
