import type { BoardTemplate } from '../../generated/types.ts'
import { useBoardLink, useBoardText } from './use-board.ts'

const TEMPLATES: BoardTemplate[] = ['basic', 'development', 'bugs']

export function Templates() {
  const link = useBoardLink()
  const text = useBoardText().templates
  return (
    <div className="tc-board-templates">
      <h2>{text.title}</h2>
      <p className="tc-hint">{text.hint}</p>
      <div>
        {TEMPLATES.map((template) => (
          <button key={template} type="button" onClick={() => void link.edit({ op: 'create', template })}>
            <span className="tc-board-sketch">
              {text[template].columns.map((title) => (
                <i key={title} />
              ))}
            </span>
            {text[template].name}
            <span className="tc-hint">{text[template].columns.join(' · ')}</span>
          </button>
        ))}
      </div>
    </div>
  )
}
