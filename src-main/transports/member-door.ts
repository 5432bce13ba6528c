import { readFileSync } from 'node:fs'
import { homedir, userInfo } from 'node:os'
import { join } from 'node:path'
import type { MemberDoor } from '../controller/door'
import type { MemberKey } from '../model/members'
import { launcherOf, membersMark, type Station } from '../model/station'
import { withChannel } from '../nodes/agent/channel'
import { markedLine, type AuthorizedKeys } from '../nodes/authorized-keys'
import { localLink } from '../nodes/local-link'

/** sshd reads both unless it is told otherwise. */
const KEY_FILES = ['authorized_keys', 'authorized_keys2']

function linesOf(name: string): string[] {
  try {
    return readFileSync(join(homedir(), '.ssh', name), 'utf8').split('\n')
  } catch {
    // What this account cannot read lets nobody in.
    return []
  }
}

/** What a station gives its controller, so that members can connect. */
export function memberDoor(station: Station, authorizedKeys: AuthorizedKeys): MemberDoor {
  const mark = membersMark(station)
  // With `exec`, the gate's parent is sshd whatever the login shell, which is how it sees its client go.
  const lineFor = ({ type, key, fingerprint }: MemberKey) =>
    markedLine(`restrict,command="exec ${launcherOf(station)} gate ${fingerprint}" ${type} ${key}`, mark)
  const isAnothers = (line: string) => !line.trim().startsWith('#') && !line.endsWith(markedLine('', mark))
  return {
    opensAccount: ({ key }) =>
      KEY_FILES.flatMap(linesOf).some((line) => line.includes(key) && isAnothers(line)),
    admit: (keys) =>
      withChannel(localLink, (channel) =>
        authorizedKeys.set(channel, userInfo().username, mark, keys.map(lineFor)),
      ),
  }
}
