import { h, type FunctionalComponent } from 'vue'
import type { Run } from '../../../src-main/model/log/row'
import { PLAIN } from '../../../src-main/model/log/style'

const GREY = '#808080'

/** Colours go in as properties, which the content security policy allows, and `log.css` makes them readable. */
function drawRun({ text, style, found }: Run) {
  if (found) return h('mark', text)
  if (style === PLAIN) return text
  const { bold, dim, italic, underline, inverse } = style
  const [ink, paper] = inverse ? [style.paper, style.ink ?? GREY] : [style.ink, style.paper]
  const classes = { ink, paper, bold, dim, italic, underline }
  return h('span', { class: classes, style: { '--ink': ink, '--paper': paper } }, text)
}

/** Not a template, so that plain text needs no element and no space creeps in between runs. */
export const LogRow: FunctionalComponent<{ runs: readonly Run[]; broken: boolean }> = ({ runs, broken }) =>
  h('div', [...runs.map(drawRun), broken ? '' : '\n'])
LogRow.props = ['runs', 'broken']
