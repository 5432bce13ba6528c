// Two published policies, written from their descriptions. A node's cards are the thousandths free on each, least first.
import { sum } from '../lab/packing'

/** Each way in which the cards could hold the task. */
function cardsAfter(cards, task) {
  if (task.cards === 0) return [cards]
  if (task.milli === 1000)
    return cards.at(-task.cards) === 1000
      ? [[...Array(task.cards).fill(0), ...cards.slice(0, -task.cards)]]
      : []
  return [...new Set(cards)]
    .filter((free) => free >= task.milli)
    .map((free) => cards.with(cards.indexOf(free), free - task.milli).sort((a, b) => a - b))
}

/** The tasks that find room, each where `cost` is least. */
export function packedBy(cost, nodes, offered) {
  // Nodes in one state are judged once.
  const states = new Map()
  const count = (state, by) => {
    const key = `${state.cpu} ${state.memory} ${state.cards}`
    const entry = states.get(key) ?? { state, nodes: 0 }
    if ((entry.nodes += by) > 0) states.set(key, entry)
    else states.delete(key)
  }
  for (const node of nodes) count({ ...node, cards: Array(node.cards).fill(1000) }, 1)
  return offered.filter((task) => {
    let best
    for (const { state } of states.values()) {
      if (state.cpu < task.cpu || state.memory < task.memory) continue
      for (const cards of cardsAfter(state.cards, task)) {
        const after = { cpu: state.cpu - task.cpu, memory: state.memory - task.memory, cards }
        const price = cost(state, after)
        if (!best || price < best.price) best = { state, after, price }
      }
    }
    if (!best) return false
    count(best.state, -1)
    count(best.after, 1)
    return true
  })
}

/** The node with least left, counting CPUs against 128 and GPUs against 8, and its fullest card. */
export const bestFit = (_, after) => after.cpu / 128_000 + sum(after.cards) / 8000

/** Weng et al., USENIX ATC 2023: the least rise in the free GPU that a task drawn from the mix could not use. */
export function fragmentationDescent(tasks) {
  const groups = [
    ...Map.groupBy(tasks, ({ cpu, memory, cards, milli }) => `${cpu} ${memory} ${cards} ${milli}`).values(),
  ]
  const typical = groups.map((group) => ({ ...group[0], weight: group.length }))
  function unusable({ cpu, memory, cards }) {
    const free = sum(cards)
    let total = 0
    for (const task of typical) {
      let [small, index] = [0, 0]
      while (index < cards.length && cards[index] < task.milli) small += cards[index++]
      total +=
        task.weight *
        (task.cards === 0 || task.cpu > cpu || task.memory > memory || cards.length - index < task.cards
          ? free
          : small)
    }
    return total
  }
  return (before, after) => unusable(after) - (before.unusable ??= unusable(before)) + sum(after.cards) / 8000
}
