export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

export async function millisecondsOf(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The median of `measure`, after one run that warms up. */
export async function medianOf(runs, measure) {
  const values = []
  for (let run = 0; run <= runs; run++) values.push(await measure(run))
  return median(values.slice(1))
}

const figure = (value, unit) => `${Number(value.toPrecision(3)).toLocaleString('en')}${unit}`

export function printHeader() {
  console.log('| Measure | Labyard | Aim | Peer | Labyard ÷ peer |\n| --- | --- | --- | --- | --- |')
}

/** `peer` is a name and its figure from the same run. */
export function report(measure, value, unit, { aim, peer } = {}) {
  const cells = [measure, figure(value, unit), aim ? figure(aim, unit) : '']
  cells.push(...(peer ? [`${peer[0]}: ${figure(peer[1], unit)}`, figure(value / peer[1], '')] : ['', '']))
  console.log(`| ${cells.join(' | ')} |`)
}

/** No other scheduler is run here, so the peer of a large tree is a small one. */
export function reportSizes(measure, [small, large], unit) {
  report(`${measure}, 1,000 queues`, large, unit, { peer: ['10 queues', small] })
}
