// The one line that enrols a member. It means the same to sh, bash, zsh, fish and tcsh, because it has
// only plain words and single quotes, and these never hold a quote, a backslash or an exclamation mark.
import { labelOf, type Endpoint } from '../../model/login'
import { Refusal } from '../../model/notices'

type Server = Pick<Endpoint, 'host' | 'port'>

const USER = /^\w[\w.@-]{0,63}$/
const FOLDER = /^[\w~/.][\w~/.@+-]*$/
const HOST = /^[\w.:][\w.:%+/[\]-]*$/
const KEY_LINE = /^[\w ,+/=@.-]+$/
const PLAIN = /^\w[\w.@-]*$/

const quoted = (word: string): string => (PLAIN.test(word) ? word : `'${word}'`)

export function checkWish({ account, folder }: { account: string; folder?: string }): void {
  if (!USER.test(account)) throw new Refusal('badAccountName', { text: account }, 'account')
  if (folder !== undefined && !FOLDER.test(folder))
    throw new Refusal('badEnrolmentFolder', { text: folder }, 'folder')
}

function sshTo(user: string, { host, port }: Server, via: Server[] = []): string {
  const odd = [{ host }, ...via].find((server) => !HOST.test(server.host))
  if (odd || !USER.test(user)) throw new Refusal('cannotPaste', { host: odd?.host ?? `${user}@${host}` })
  const jumps = via.map((jump) => `${user}@${labelOf(jump)}`).join()
  return [
    'ssh',
    ...(port === 22 ? [] : ['-p', port]),
    ...(jumps ? ['-J', quoted(jumps)] : []),
    quoted(`${user}@${host}`),
  ].join(' ')
}

/** The script goes to `sh` as its input, so the login shell there sees nothing but that word. */
export function authorising(user: string, node: Server & { via?: Server[] }, lines: string[]): string {
  if (!lines.every((line) => KEY_LINE.test(line))) throw new Error('A key has unexpected characters')
  const append = '{ [ -z "$(tail -c 1 "$f")" ] || echo; echo "$l"; } >>"$f"'
  const script = [
    'umask 077; f=$HOME/.ssh/authorized_keys; mkdir -p "$HOME/.ssh"',
    `for l in ${lines.map((line) => `"${line}"`).join(' ')}`,
    `do grep -qsxF "$l" "$f" || ${append}`,
    'done',
  ].join('; ')
  return `echo '${script}' | ${sshTo(user, node, node.via)} sh`
}

/** A node's name that would need quoting twice is left out with the others, and all nodes are then checked. */
export function checking(
  gate: Server & { user: string },
  { account, nodes = [], folder }: { account: string; nodes?: string[]; folder?: string },
): string {
  const options = [
    ...(nodes.every((name) => PLAIN.test(name)) ? nodes.map((name) => `--node ${name}`) : []),
    ...(folder === undefined ? [] : [`--folder ${quoted(folder)}`]),
  ]
  return [sshTo(gate.user, gate), 'enrol', account, '--check', ...options].join(' ')
}
