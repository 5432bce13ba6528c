import { describe, expect, test } from 'vitest'
import { importHadoop } from '../../../src-main/formats/hadoop'
import { MAX_FILE_BYTES } from '../../../src-main/model/file-size'
import { MAX_DEPTH, MAX_QUEUES } from '../../../src-main/model/queues/config'
import { jobLimitsOf } from '../../../src-main/model/queues/limits'
import { capacityXml, codesOf, fairXml, ignoredIn, queueAt, refusalOf, routeOf, sharesOf } from './support'

const TREE = {
  'root.queues': 'default,lab',
  'root.default.capacity': 40,
  'root.lab.capacity': 60,
  'root.lab.queues': 'ann,bio',
  'root.lab.ann.capacity': 50,
  'root.lab.bio.capacity': 50,
}
const capacity = (more = {}) => importHadoop(capacityXml({ ...TREE, ...more }))
const fair = (inner) => importHadoop(fairXml(inner))

describe('a capacity file', () => {
  test("gets Hadoop's defaults, and Labyard's preemption", () => {
    const { plan, notices } = capacity()
    expect(plan).toMatchObject({
      compareBy: 'memory',
      sharedJobLimit: { form: 'accepted', jobs: 10_000 },
      defaultQueue: 'root.default',
    })
    expect(queueAt(plan, 'lab.ann').settings).toMatchObject({
      ordering: 'fifo',
      memberFactor: 1,
      preemptible: 'restartable',
    })
    expect(notices).toEqual([{ code: 'rootOpen', params: {} }])
  })

  test('hands down only what Hadoop hands down', () => {
    const { plan, notices } = capacity({
      'user-limit-factor': 3,
      'root.lab.user-limit-factor': 9,
      'root.lab.disable_preemption': true,
      'root.lab.bio.disable_preemption': false,
      'root.lab.user-settings.j.doe.weight': 2,
      'root.lab.ann.user-settings.ann.weight': 0.5,
      'root.default-node-label-expression': 'gpu',
      'root.lab.bio.accessible-node-labels': ' ',
    })
    expect(queueAt(plan, 'lab.ann').settings).toMatchObject({
      memberFactor: 3,
      preemptible: 'off',
      defaultLabel: 'gpu',
      memberWeights: [
        { member: 'ann', weight: 0.5 },
        { member: 'j.doe', weight: 2 },
      ],
    })
    expect(queueAt(plan, 'lab.bio').settings).toMatchObject({
      preemptible: 'restartable',
      labels: [],
      defaultLabel: '',
    })
    expect(ignoredIn(notices)).toEqual({ onlyForLeaves: ['root.lab.user-limit-factor'] })
  })

  test('applies job limits, priority and the settings of yarn-site.xml', () => {
    const { plan, notices } = capacity({
      'max-parallel-apps': 30,
      'root.lab.max-parallel-apps': 7,
      'user.max-parallel-apps': 2,
      'user.j.doe.max-parallel-apps': 5,
      'root.default.maximum-applications': 12,
      'root.ordering-policy': 'priority-utilization',
      'root.lab.priority': 4,
      'yarn.scheduler.minimum-allocation-mb': 512,
      'yarn.resourcemanager.scheduler.monitor.enable': true,
      'yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill': 30_000,
      'yarn.resourcemanager.monitor.capacity.preemption.max_ignored_over_capacity': 0.07,
    })
    expect(plan).toMatchObject({
      allocationUnitMiB: 512,
      tolerancePercent: 7,
      namedLimits: [{ member: 'j.doe', runningJobs: 5 }],
      root: {
        childOrder: 'priority',
        preemptible: 'any',
        graceSeconds: 30,
        memberLimits: { runningJobs: 2 },
        children: [
          { limits: { acceptedJobs: 12, runningJobs: 30 } },
          { priority: 4, limits: { runningJobs: 7 } },
        ],
      },
    })
    expect(codesOf(notices)).toEqual(['rootOpen', 'preemptsAnyTask'])
  })

  test('reads amounts with units and GPUs', () => {
    const { plan, notices } = importHadoop(
      capacityXml({ 'root.queues': 'a', 'root.a.capacity': '[memory=8Gi, vcores=4, yarn.io/gpu=2, fpga=1]' }),
    )
    expect(queueAt(plan, 'a').config.guarantee.of).toMatchObject({
      memoryMiB: { value: 8192 },
      cpuMilli: { value: 4000 },
      gpus: { value: 2 },
    })
    expect(ignoredIn(notices)).toEqual({ unknownResource: ['fpga in root.a.capacity'] })
  })

  test('may leave capacity unassigned only without legacy mode', () => {
    expect(refusalOf(capacityXml({ ...TREE, 'root.lab.bio.capacity': 30 })).words).toMatch(
      /^Line 5, .*root\.lab add up to 80%/,
    )
    const { plan } = capacity({ 'root.lab.bio.capacity': 30, 'legacy-queue-mode.enabled': false })
    expect([plan.root.allowUnassigned, queueAt(plan, 'lab').config.allowUnassigned]).toEqual([
      undefined,
      true,
    ])
  })

  test('points out a space that turns a member into a group', () => {
    expect(codesOf(capacity({ 'root.lab.acl_submit_applications': 'ann, bob' }).notices)).toContain(
      'strayAclSpace',
    )
  })

  test('reads a no-break space in an access list as a space', () => {
    const { plan } = capacity({ 'root.lab.acl_submit_applications': 'ann\u00A0staff' })
    expect(queueAt(plan, 'lab').config.submitAcl).toMatchObject({ members: ['ann'], groups: ['staff'] })
  })

  test('maps members and groups to queues', () => {
    const { plan } = capacity({ 'queue-mappings': 'u:bob:bio, g:guests:default, u:%user:lab.%user' })
    expect([routeOf(plan, 'bob'), routeOf(plan, 'ann'), routeOf(plan, 'ann', ['guests'])]).toEqual([
      'root.lab.bio',
      'root.lab.ann',
      'root.default',
    ])
  })

  test('follows JSON rules and their fallbacks', () => {
    const rules = [
      { type: 'application', matches: 'x', policy: 'user' },
      { type: 'group', matches: 'guests', policy: 'reject' },
      { type: 'user', matches: '*', policy: 'user', parentQueue: 'root.lab', fallbackResult: 'skip' },
      { type: 'user', matches: '*', policy: 'primaryGroup', fallbackResult: 'reject' },
    ]
    const { plan, notices } = capacity({
      'mapping-rule-format': 'json',
      'mapping-rule-json': JSON.stringify({ rules }),
    })
    const routes = [
      routeOf(plan, 'ann', ['guests']),
      routeOf(plan, 'ann'),
      routeOf(plan, 'bob', ['bio']),
      routeOf(plan, 'bob'),
    ]
    expect(routes).toEqual(['refusedByRule', 'root.lab.ann', 'root.lab.bio', 'refusedByRule'])
    expect(ignoredIn(notices)).toEqual({ ruleNotExpressible: ['rule 1 in mapping-rule-json'] })
  })

  test.each([
    [{ 'root.lab.capacity': '60,0' }, /^Line 4, .*root\.lab\.capacity: "60,0" cannot be used/],
    [{ 'root.lab.capacity': '3w' }, /^Line 2: The capacities of root .* legacy/],
    [{ 'root.lab.maximum-capacity': 20 }, /^Line 8, .*root\.lab is guaranteed more than its maximum/],
    [{ 'root.lab.state': 'DRAINING' }, /one of RUNNING, STOPPED/],
    [{ 'root.lab.state': 'STOPPED', 'root.lab.ann.state': 'RUNNING' }, /^Line 9, .*inside a stopped one/],
    [{ 'root.default.minimum-user-limit-percent': 120 }, /^Line 8, .*from 0 to 100/],
    [{ 'maximum-am-resource-percent': 10 }, /a fraction from 0 to 1/],
    [{ 'queue-mappings': 'u:ann:nowhere' }, /^Line 8, u:ann:nowhere .*no queue named nowhere/],
    [{ 'root.lab.queues': 'ann,bio,ann' }, /root\.lab\.ann is already in use/],
    [{ 'root.lab.queues': 'a.b' }, /^Line 5: "a.b" cannot be a name/],
  ])('is refused for %j', (more, words) => {
    expect(refusalOf(capacityXml({ ...TREE, ...more })).words).toMatch(words)
  })
})

test('a Hadoop 1 file shares out what is unclaimed, and has its own limits and access lists', () => {
  const { plan, format } = importHadoop(
    capacityXml({
      'mapred.capacity-scheduler.maximum-system-jobs': 100,
      'mapred.capacity-scheduler.queue.a.capacity': 10,
      'mapred.capacity-scheduler.queue.a.minimum-user-limit-percent': 25,
      'mapred.capacity-scheduler.queue.a.init-accept-jobs-factor': 2,
      'mapred.capacity-scheduler.queue.b.maximum-capacity': 0,
      'mapred.capacity-scheduler.queue.c.supports-priority': true,
      'mapred.queue.c.acl-submit-job': 'ann',
    }),
  )
  expect(format).toBe('hadoop1')
  expect(sharesOf(plan)).toEqual({ a: '10/100', b: '45/100', c: '45/100' })
  expect(jobLimitsOf(queueAt(plan, 'a'), 0.1, plan)).toEqual({
    whole: { runningJobs: 10, acceptedJobs: 20, activeTasks: 200_000 },
    eachMember: { runningJobs: 3, acceptedJobs: 6, activeTasks: 100_000 },
  })
  expect(['b', 'c'].map((path) => queueAt(plan, path).settings.priorities)).toEqual([false, true])
  expect(['', 'b', 'c'].map((path) => queueAt(plan, path).config.submitAcl.everyone)).toEqual([
    false,
    true,
    false,
  ])
})

describe('a fair file', () => {
  test('applies its defaults, and keeps a parent from handing down its own policy', () => {
    const { plan, notices } = fair(`
      <queueMaxAppsDefault>9</queueMaxAppsDefault>
      <pool name="a">
        <schedulingMode>drf</schedulingMode><maxAMShare>0.9</maxAMShare><allowPreemptionFrom>false</allowPreemptionFrom>
        <queue name="b"><allowPreemptionFrom>true</allowPreemptionFrom><minResources>10%</minResources></queue>
      </pool>`)
    expect(plan).toMatchObject({ compareBy: 'dominant', defaultQueue: 'root.a.b' })
    expect(queueAt(plan, 'a.b').settings).toMatchObject({
      ordering: 'fair',
      driverPercent: 50,
      preemptible: 'off',
    })
    expect(queueAt(plan, 'a.b').config.limits).toEqual({ runningJobs: 9 })
    expect(Object.keys(ignoredIn(notices))).toEqual(['onlyForLeaves', 'percentMinimum', 'protectedAbove'])
  })

  test.each([
    [
      ['specified', 'user', 'default'],
      ['root.bio', 'root.ann', 'root.bio', 'root.default'],
    ],
    [
      ['user', 'specified', 'default'],
      ['root.ann', 'root.ann', 'root.bio', 'root.default'],
    ],
    [
      ['user', 'default'],
      ['root.ann', 'root.ann', 'root.default', 'root.default'],
    ],
    [
      ['specified', 'user', 'reject'],
      ['root.bio', 'root.ann', 'root.bio', 'refusedByRule'],
    ],
  ])('places jobs by %j', (names, expected) => {
    const rules = names.map((name) => `<rule name="${name}"/>`).join('')
    const { plan } = fair(
      `<queue name="default"/><queue name="ann"/><queue name="bio"/><queuePlacementPolicy>${rules}</queuePlacementPolicy>`,
    )
    expect(['ann', 'bob'].flatMap((name) => [routeOf(plan, name, [], 'bio'), routeOf(plan, name)])).toEqual(
      expected,
    )
  })

  test.each([
    ['<queue name="root"/>\n<queue name="a"/>', /^Line 3: The queue a stands beside root/],
    ['<queue/>', /^Line 2: This <queue> has no name/],
    ['<queue name="a">\n<weight>-1</weight></queue>', /^Line 3, <weight> in root.a: Use a value from 0/],
    ['<queue name="a"><maxResources>4 gb, 2 vcores</maxResources></queue>', /8192 mb, 4 vcores/],
  ])('is refused for %s', (inner, words) => {
    expect(refusalOf(fairXml(inner)).words).toMatch(words)
  })
})

describe('any file', () => {
  const nested = (depth) => fairXml('<queue name="q">'.repeat(depth - 1) + '</queue>'.repeat(depth - 1))
  const wide = (count) =>
    fairXml(Array.from({ length: count - 1 }, (_, index) => `<queue name="q${index}"/>`).join(''))

  test.each([
    ['no content', '', 'malformedXml'],
    ['a missing quote', fairXml('<queue name=a/>'), 'malformedXml'],
    ['an entity', '<!DOCTYPE a [<!ENTITY b "c">]><allocations>&b;</allocations>', 'xmlEntities'],
    ['another kind of XML', '<project/>', 'notASchedulerFile'],
    ['no queues', capacityXml({ 'yarn.acl.enable': true }), 'noQueuesInFile'],
    ['too many bytes', fairXml(`<!--${'é'.repeat(MAX_FILE_BYTES / 2)}-->`), 'fileTooLarge'],
    ['one level too many', nested(MAX_DEPTH + 1), 'tooManyQueues'],
    ['levels beyond any stack', nested(50_000), 'tooManyQueues'],
    ['one queue too many', wide(MAX_QUEUES + 1), 'tooManyQueues'],
  ])('is refused for %s', (_, xml, code) => {
    expect(refusalOf(xml).code).toBe(code)
  })

  test('is refused with the line of broken XML', () => {
    expect(refusalOf(fairXml('<queue name="a">\n<weight>1</wieght></queue>')).words).toMatch(
      /line 3 .*wieght/,
    )
  })

  test('may reach the limits', () => {
    expect([nested(MAX_DEPTH), wide(MAX_QUEUES)].map(refusalOf)).toEqual([undefined, undefined])
  })
})
