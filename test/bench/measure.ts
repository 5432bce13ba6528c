export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

export async function millisecondsOf(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export const perSecond = (count, milliseconds) => (count * 1000) / milliseconds

/** The median of `measure`, after one run that warms up. */
export async function medianOf(runs, measure) {
  const values = []
  for (let run = 0; run <= runs; run++) values.push(await measure(run))
  return median(values.slice(1))
}

const figure = (value, unit, digits = 3) => `${Number(value.toPrecision(digits)).toLocaleString('en')}${unit}`

export function printHeader() {
  console.log('| Measure | Labyard | Aim | Peer | Labyard ÷ peer |\n| --- | --- | --- | --- | --- |')
}

function peerCells(value, unit, [name, own], digits) {
  if (typeof own === 'string') return [`${name}: ${own}`, '']
  return [`${name}: ${figure(own, unit, digits)}`, figure(value / own, '', digits)]
}

/** `peer` is a name and its figure from the same run, or why it has none. `aimRatio` sets the aim by that figure. */
export function report(measure, value, unit, { peer, digits, aimRatio, aim = aimRatio * peer?.[1] } = {}) {
  const cells = [measure, figure(value, unit, digits), aim ? figure(aim, unit) : '']
  cells.push(...(peer ? peerCells(value, unit, peer, digits) : ['', '']))
  console.log(`| ${cells.join(' | ')} |`)
}

/** No other scheduler is run here, so the peer of a large tree is a small one. */
export function reportSizes(measure, [small, large], unit) {
  report(`${measure}, 1,000 queues`, large, unit, { peer: ['10 queues', small] })
}
