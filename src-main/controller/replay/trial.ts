import type { ValidInput } from '../../contract/inputs'
import type { Trial } from '../../contract/replay'
import { Refusal } from '../../model/notices'
import { checkPlan } from '../../model/queues/problems'
import { DAY_MS } from '../../model/retention'
import type { Lab } from '../lab'
import { History } from './history'
import type { PastStage, Replay } from './replayer'

export const MOST_REPLAYED_TASKS = 200_000
/** In tasks, of which a step itself counts as a few. */
const COST = { perTurn: 1000, ofStep: 5 }

/** Lets requests and readings have their turns meanwhile. */
async function feed({ context }: Lab, history: History, replay: Replay): Promise<void> {
  let [cost, tasks] = [0, 0]
  const batch: PastStage[] = []
  for (const stage of history.steps()) {
    if (history.tasks > MOST_REPLAYED_TASKS)
      throw new Refusal('tooMuchToReplay', { most: MOST_REPLAYED_TASKS })
    if (stage) batch.push(stage)
    cost += COST.ofStep + history.tasks - tasks
    tasks = history.tasks
    if (cost < COST.perTurn) continue
    cost = 0
    await new Promise<void>((resolve) => context.clock.soon(resolve))
    replay.add(batch.splice(0))
  }
  replay.add(batch)
}

export function tryOnLastWeek(lab: Lab, { plan, machine }: ValidInput<'queues.try'>): Promise<Trial> {
  const { store, scheduler, clock, replayer } = lab.context
  if (!replayer) throw new Refusal('noReplays', {})
  if (plan) checkPlan(plan)
  if (machine && machine.kind !== 'add') lab.fleet.named(machine.node, 'machine')
  const to = clock.now()
  const from = to - 7 * DAY_MS
  const history = new History(store, from, to)
  return replayer.during(async (replay) => {
    await feed(lab, history, replay)
    if (history.isEmpty) throw new Refusal('nothingToReplay', {})
    const today = scheduler.ledger.plan
    return replay.answer({
      ...{ from, to, tasksLeftOut: history.tasksLeftOut, today, tried: plan ?? today, machine },
      nodes: lab.fleet.all().map(({ record }) => record),
      members: lab.members.all,
    })
  })
}
