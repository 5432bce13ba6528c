import { createHash } from 'node:crypto'
import common from '../../../resources/node/common.sh?raw'
import control from '../../../resources/node/control.sh?raw'
import driver from '../../../resources/node/driver.sh?raw'
import finding from '../../../resources/node/finding.sh?raw'
import files from '../../../resources/node/files.sh?raw'
import guard from '../../../resources/node/guard.sh?raw'
import keep from '../../../resources/node/keep.sh?raw'
import log from '../../../resources/node/log.sh?raw'
import logout from '../../../resources/node/logout.sh?raw'
import measuring from '../../../resources/node/measuring.sh?raw'
import processes from '../../../resources/node/processes.sh?raw'
import protocol from '../../../resources/node/protocol.sh?raw'
import readings from '../../../resources/node/readings.sh?raw'
import runner from '../../../resources/node/runner.sh?raw'
import setup from '../../../resources/node/setup.sh?raw'
import srun from '../../../resources/node/srun.sh?raw'
import start from '../../../resources/node/start.sh?raw'
import station from '../../../resources/node/station.sh?raw'
import supervisor from '../../../resources/node/supervisor.sh?raw'
import transfer from '../../../resources/node/transfer.sh?raw'

/** A runner reads its script at every launch, so the comments stay behind. */
const bare = (script: string): string => script.replace(/^ *(#.*)?\n/gm, '')
const joined = (...parts: string[]): string => bare([common, processes, ...parts].join(''))

/**
 * Comes first, and is answered like a request. A start-up file may have replaced the login shell with another, which
 * drops the remote command and reads the input itself. Any shell understands this line.
 */
export const handOver = (nonce: string): string => `exec sh -c 'echo; echo ${nonce} 0; exec sh'\n`

/** The agent is sent on each connection and never stored. The braces make sh read all of it before it runs any. */
export const agentScript = (nonce: string): string =>
  `{\n${joined(protocol, setup, control, measuring, logout, readings, finding, files, transfer, station)}serve ${nonce}\n}\n`

/** Names and texts of the scripts that outlive a connection. */
export const INSTALLED_SCRIPTS = [
  'runner.sh',
  joined(log, runner),
  'supervisor.sh',
  joined(measuring, guard, supervisor),
  'start.sh',
  bare(start),
  'srun',
  `#!/bin/sh\n${bare(srun)}`,
  'labyard-driver',
  `#!/bin/sh\n${bare(common + driver)}`,
]

export const KEEPER_SCRIPT = bare(keep)

/** Each version has its own folder, so an upgrade never changes a script that is running. */
export const scriptsVersion = (): string =>
  createHash('sha256').update(INSTALLED_SCRIPTS.join()).digest('hex').slice(0, 12)
