import { expect, test, vi } from 'vitest'
import { withLogoutTried } from '../../src-main/controller/nodes/logout'
import { logoutWarnings } from '../../src-main/model/logout'
import { tryLogout } from '../../src-main/nodes/logout'
import { parseLogoutRules } from '../../src-main/nodes/readings/logind'

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }))

const SESSION = '0::/user.slice/user-1000.slice/session-4.scope'
function reply({ cgroup = SESSION, uid = 1000, more = [], ...settings } = {}) {
  const all = { KillUserProcesses: 'no', RemoveIPC: 'yes', UserStopDelayUSec: '10s', ...settings }
  const logind = Object.entries(all).map(([key, value]) => `logind:${key}=${value}`)
  return [`account ${uid} lab`, `/proc/self/cgroup:${cgroup}`, ...logind, ...more].join('\n')
}
const rulesOf = (machine) => parseLogoutRules(reply(machine))
const KILLS = { KillUserProcesses: 'yes' }
const SSHD = { cgroup: '0::/system.slice/ssh.service' }
const LINGER = 'sudo loginctl enable-linger lab'

test.for([
  ['Debian’s defaults', {}],
  ['killing', KILLS, 'killed', LINGER],
  ['killing, with scopes', { ...KILLS, more: ['lingers', 'scope cpu memory'] }],
  ['killing of others only', { ...KILLS, KillOnlyUsers: 'guest' }],
  ['killing of this account only', { KillOnlyUsers: 'guest lab' }, 'killed', LINGER],
  ['killing that spares it', { ...KILLS, KillExcludeUsers: 'root lab' }],
  [
    'killing on cgroup v1',
    { ...KILLS, cgroup: SESSION.replace('0:', '1:name=systemd') },
    'killed',
    'KillExcludeUsers',
  ],
  ['no session', SSHD, 'memoryDeleted', LINGER],
  ['no session, for a system account', { ...SSHD, uid: 998 }],
  ['no session, but lingering', { ...SSHD, more: ['lingers'] }],
  [
    'an app under the account’s systemd',
    { cgroup: '0::/user.slice/user@1000.service/app.scope' },
    'killed',
    LINGER,
  ],
])('the rules with %s', ([, machine, harm, command]) => {
  expect(logoutWarnings(rulesOf(machine), undefined, 0)).toMatchObject(
    harm ? [{ params: { harm, command: expect.stringContaining(command) } }] : [],
  )
})

test('a trial counts until the rules change, and its doubt fades where the account lingers', () => {
  const [plain, lingering] = [rulesOf(), rulesOf({ more: ['lingers'] })]
  const codes = (rules, trial, now = 0) =>
    logoutWarnings(rules, { at: 0, ...trial }, now)
      .map(({ code }) => code)
      .join()
  const [harmed, doubted] = [{ harm: 'memoryDeleted' }, { doubt: 'otherSession' }]
  expect([
    codes(plain, { rules: plain, outcome: harmed }),
    codes(lingering, { rules: plain, outcome: harmed }),
    codes(plain, { rules: plain, outcome: doubted }, 1e9),
    codes(lingering, { rules: lingering, outcome: doubted }),
    codes(lingering, { rules: lingering, outcome: doubted }, 1e9),
  ]).toEqual(['logoutHarms', '', 'logoutUnproven', 'logoutUnproven', ''])
})

/** Each login is a new session, unless the machine says otherwise. */
function visitsTo({ left = 'memory\nprocess', others = '', logins = Infinity, isShared, ...machine }) {
  let session = 0
  return async (work) => {
    if (logins-- === 0) throw new Error('refused')
    if (!isShared) session++
    const answers = {
      systemd: reply({ cgroup: SESSION.replace('-4', `-${session}`), ...machine }),
      sessions: `Id=${session}\nState=active\n\nId=90\nState=closing\n\nId=91\nClass=manager\nState=active\n\n${others}`,
      canary: '7:7',
      collect_canary: left,
    }
    return work({ request: async () => {}, text: async (name) => answers[name] })
  }
}

test.for([
  [{}, { harm: null }],
  [{ left: 'process' }, { harm: 'memoryDeleted' }],
  [{ left: '', others: 'Id=99\nState=online' }, { harm: 'killed' }],
  [{ others: 'Id=99\nState=online' }, { doubt: 'otherSession' }],
  [{ isShared: true }, { doubt: 'otherSession' }],
  [{ logins: 1 }, { doubt: 'noReturn' }],
  [{ UserStopDelayUSec: '1min 30s' }, { doubt: 'longDelay' }],
  [SSHD, { doubt: 'noSession' }],
])('a trial with %j gives %j', async ([machine, outcome]) => {
  expect((await tryLogout({ ssh: {} }, visitsTo(machine))).outcome).toEqual(outcome)
})

test('a node joins although its trial fails or is stopped, and one without systemd has none', async () => {
  const node = { ssh: { login: { kind: 'ownKey' } }, logout: { outcome: { doubt: 'notRun' } } }
  const connector = { tryLogout: vi.fn().mockRejectedValue(new Error('refused')) }
  const onStep = vi.fn()
  const tried = async (given) =>
    (await withLogoutTried({ connector }, given, { onStep })).logout?.outcome.doubt

  expect([await tried({ ...node, logout: undefined }), onStep.mock.calls]).toEqual([undefined, []])
  expect(await tried(node)).toBe('noReturn')
  onStep.mockImplementation(() => {
    throw new Error('stopped')
  })
  expect([await tried(node), connector.tryLogout.mock.calls.length]).toEqual(['notRun', 1])
})
