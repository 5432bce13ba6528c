import { indexes } from '../lab/lab'
import { ENDLESS_SECONDS, World } from './world'

const STEPS = 100

const isAtHand = ({ host }) => host && !host.isAsleep
const acceptedJob = ({ random, guarantees }) =>
  random.oneOf([...guarantees.jobs.values()].filter(({ id }) => id))

/** What members and the admin do. Each needs a controller that is awake. */
const ACTIONS = {
  submit(world) {
    const { random } = world
    const sometimes = (part, options) => random.chance(part) && options
    const earlier = acceptedJob(world)
    world.submit(
      {
        seconds: random.oneOf([0, 0.01, 1, 5, 25, ENDLESS_SECONDS]),
        code: random.oneOf([0, 0, 0, 3]),
        stubborn: random.chance(0.2),
      },
      {
        queue: random.oneOf(['a', 'b', 'turns']),
        ...sometimes(0.3, { member: 'bo' }),
        ...sometimes(0.4, { restartable: true }),
        ...sometimes(0.3, { retries: random.between(1, 2) }),
        ...sometimes(0.2, { gpus: 1 }),
        ...sometimes(0.1, { timeLimitSeconds: 3 }),
        ...sometimes(0.25, { sweep: indexes(random.between(2, 5)), ...sometimes(0.5, { atOnce: 2 }) }),
        ...sometimes(0.15, earlier && { after: [{ id: earlier.id, on: random.oneOf(['success', 'end']) }] }),
      },
    )
  },
  cancel: (world, job = acceptedJob(world)) => job && world.cancel(job),
  hold: (world, job = acceptedJob(world)) =>
    job && world.host.call(world.random.oneOf(['jobs.hold', 'jobs.release']), { ids: [job.id] }),
  edit: (world, job = acceptedJob(world)) => job && world.edit(job, { stubborn: !job.task.stubborn }),
  rerun: (world, job = acceptedJob(world)) => job && world.rerun(job),
  trespass(world, job = acceptedJob(world)) {
    if (!job || job.options.member) return
    const onAnswer = ({ problem }) => problem || world.fail('a member cancelled the job of another')
    world.host.call('jobs.cancel', { ids: [job.id] }, onAnswer, 'bo')
  },
  clean(world, job = acceptedJob(world)) {
    const endedAt = job && world.host.lab.jobs.record(job.id).filesAt
    // By then no repeat of a launch is still on its way.
    if (!endedAt || endedAt > world.clock.time - 60_000) return
    for (const run of world.nodes.flatMap(({ runs }) => runs)) run.isCleaned ||= run.name === job.task.name
    world.host.call('files.delete', { id: job.id, evenUncollected: true })
  },
  mend: (world) => world.host.call('members.confirm', { names: ['bo'] }),
}

/** Each seed has its own choice of these, since one fault can hide another. */
const FAULTS = {
  crash(world) {
    if (!world.host) return
    world.crash()
    world.clock.after(world.random.oneOf([0, 500, 20_000]), () => world.host ?? world.start())
  },
  sleep: (world) =>
    isAtHand(world) &&
    world.host.sleep(world.random.oneOf([3000, 20_000, 600_000 * Number(world.rivals.length === 0)])),
  partition({ cut, clock, random }, node) {
    cut.add(node)
    clock.after(random.oneOf([100, 5000, 45_000]), () => cut.delete(node))
  },
  reboot({ clock, random }, node) {
    if (!node.isOn) return
    node.cutPower(random.oneOf([0, 100, 30_000]))
    clock.after(random.oneOf([10, 5000, 40_000]), () => node.isOn || node.boot())
  },
  fullDisk({ clock, random }, node) {
    node.isDiskFull = true
    clock.after(random.oneOf([500, 20_000]), () => (node.isDiskFull = false))
  },
  declareLost(world, node) {
    if (!isAtHand(world)) return
    const { attempts, fleet } = world.host.lab
    const live = fleet.byId(node.name)
    if (live.executor) return
    node.givenUp = new Set([...(node.givenUp ?? []), ...attempts.on(live).keys()])
    for (const run of node.runs) run.isGivenUp ||= node.givenUp.has(run.order.attemptId)
    world.host.call('nodes.declareLost', { name: node.name })
  },
  restore(world) {
    if (world.backup && world.random.chance(0.5)) world.restore(false)
    else if (world.host) world.backUp()
  },
  releaseEarly: (world) => isAtHand(world) && world.releaseEarly(),
  rival(world) {
    if (world.backup && isAtHand(world) && world.rivals.length === 0) world.restore(true)
    else if (world.host) world.backUp()
  },
}

/** Random work under random faults, which often strike between two steps of something else. */
export const storm = (seed, options = {}) =>
  World.play(seed, options, async (world) => {
    const { random, clock } = world
    let faults = Object.keys(FAULTS).filter(() => random.chance(0.5))
    // Giving up on a node accepts that its tasks may run twice, which would hide whatever going back gets wrong.
    if (faults.includes('declareLost'))
      faults = faults.filter((name) => name !== 'restore' && name !== 'rival')
    if (faults.includes('rival')) faults = faults.filter((name) => name !== 'releaseEarly')
    const faultRate = random.oneOf([0, 0.01, 0.04, 0.12])
    const stormRate = random.oneOf([0.05, 0.15, 0.3])
    const actions = ['submit', 'submit', 'submit', 'submit', ...Object.keys(ACTIONS)]
    for (let step = 0; step < STEPS; step++) {
      world.faultRate = faultRate
      if (faults.length > 0 && random.chance(stormRate))
        FAULTS[world.count(random.oneOf(faults))](world, random.oneOf(world.nodes))
      else if (isAtHand(world)) ACTIONS[random.oneOf(actions)](world)
      const last = clock.events + random.oneOf([1, 2, 3, 5, 8, 13, 40, 80])
      await world.run(15_000, () => clock.events >= last)
    }
  })
