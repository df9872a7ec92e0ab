import type { Lang } from '../../generated/types.ts'
import type { Observable } from '../observable.ts'
import type { ClientContext } from './context.ts'

/** DSH 0.2 takes language packs. Any that is not Chinese gets English. */
export function languageOf({ locale }: ClientContext): Observable<Lang> {
  return {
    get: () => (locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en'),
    subscribe: (listener) => locale.subscribe(listener),
  }
}
