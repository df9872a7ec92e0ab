import assert from 'node:assert/strict'
import { it } from 'node:test'
import { moveTo, placeOf, stepFrom, withMove } from '../../client/board/places.ts'

const ARROWS = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Home', 'End']

it('lands a card where it was shown, under any filter, and leaves the other cards in their order', () => {
  let seed = 7
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit
  const only = (columns, keeps) => columns.map((column) => ({ ...column, cards: column.cards.filter(keeps) }))

  for (let round = 0; round < 2000; round++) {
    const columns = ['a', 'b', 'c'].map((id) => ({ id, cards: Array.from({ length: below(6) }, (_, at) => id + at) }))
    const visible = columns.flatMap(({ cards }) => cards).filter(() => below(3) > 0)
    if (visible.length === 0) continue
    const cardId = visible[below(visible.length)]
    const isVisible = (id) => visible.includes(id)
    const shown = only(columns, isVisible)

    const to = stepFrom(shown, placeOf(shown, cardId), ARROWS[below(ARROWS.length)], true)
    const after = withMove(columns, moveTo(cardId, shown[to.column], to.index))
    assert.deepEqual(placeOf(only(after, isVisible), cardId), to)
    const isOther = (id) => id !== cardId
    assert.deepEqual(only(after, isOther), only(columns, isOther))
  }
})
