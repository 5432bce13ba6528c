import type { Notice } from '../../../model/notices'
import { type MoveStep, type StationAuditEntries, type StationNotices } from '../../../model/station'
import type { Words } from '../catalogue'

const MOST_EXPLAINED = 5
const MENDED_BY_LOGIN = ['passphraseNeeded', 'passwordForgotten', 'codeNeeded', 'hostKeyChanged']

export const moveStepWords: Record<MoveStep, string> = {
  inspect: 'Look at the machine',
  runtime: 'Provide Node.js',
  install: 'Install the controller',
  reach: 'Check that it reaches every node',
  copy: 'Move the database and job files',
  start: 'Start it',
}

export const stationNotices = (say: (notice: Notice) => string): Words<StationNotices> => ({
  controllerAway: ({ host, why }) =>
    `The controller on ${host} is out of reach. ${say(why)}${MENDED_BY_LOGIN.includes(why.code) ? ' Log in again from the window, or with "labyard controller reconnect".' : ''}`,
  controllerDown: () =>
    'Its machine answers, but the controller is not running. It may be about to start again.',
  linkBroke: () =>
    'The connection broke before it answered. Look whether that was done before you repeat it.',
  notJoined: () => 'This computer has not joined a lab.',
  notALab: ({ host, output }) =>
    `${host} let you in, but no Labyard controller answered for your key${output && ` (“${output}”)`}. Check the address, and that the key is the one that your admin added.`,
  alreadyRemote: ({ host }) => `The controller is on ${host} already. Take it back first.`,
  notRemote: () => 'The controller runs on this computer.',
  stationBusy: () => 'The controller is being moved or upgraded. Wait for that to end.',
  needsTheApp: () => 'Open the Labyard app, or run "labyard serve", and then try again.',
  labNotEmpty: () =>
    'This computer has a lab of its own. To join another as well, set LABYARD_HOME to a new folder.',
  laptopOutOfReach: () => 'The controller runs on another machine, so add this computer by its SSH address.',
  stationIsLaptop: ({ name }) =>
    `${name} is this computer, which no other machine has a way into. Remove that node first, or add it again by its SSH address.`,
  stationNeedsCode: ({ name }) =>
    `${name} asks for a one-time code at each login, which a controller on its own cannot give.`,
  stationFolderName: ({ folder }) =>
    `The controller cannot be kept in ${folder}. Choose a folder whose path has only letters, digits and . _ + @ -`,
  notLocalDisk: ({ folder, kind }) =>
    `${folder} is on ${kind}, where a database is not safe. Choose a folder on one of the machine’s own disks.`,
  noStarter: ({ name }) =>
    `Nothing on ${name} could start the controller at boot: the account has neither a lingering systemd nor a running cron that it may use. Have root run "loginctl enable-linger" for it, or choose another node.`,
  unknownProcessor: ({ name, processor }) =>
    `${name} has a ${processor} processor, and the controller runs only on x86-64 and 64-bit Arm.`,
  runtimeNotFetched: ({ url, detail }) =>
    `Node.js could not be downloaded from ${url} (${detail}). Try again, or choose an archive of Node.js for Linux yourself.`,
  runtimeChecksum: ({ file }) =>
    `The download of ${file} does not match its published checksum, so it was thrown away.`,
  runtimeUnfit: ({ detail }) =>
    `That Node.js does not work on the node (${detail}). Choose an archive of version 22.14 or later that was built for it.`,
  stationFailed: ({ detail }) => `The controller’s machine reported: ${detail}`,
  outOfStationsReach: ({ station, nodes }) =>
    [
      `A controller on ${station} would not reach every node, so nothing was moved.`,
      ...nodes.slice(0, MOST_EXPLAINED).map(({ name, why }) => `${name}: ${say(why)}`),
      ...(nodes.length > MOST_EXPLAINED ? [`And ${nodes.length - MOST_EXPLAINED} more.`] : []),
    ].join('\n'),
  sharedWithStation: ({ names }) =>
    `Members’ jobs run under a shared account on ${names.join(', ')}, which could read the controller’s key and database there. Turn that off and wait for those jobs to end, or choose another node.`,
  moveWaits: ({ why }) => `The controller cannot be moved now. ${say(why)}`,
  stationAnswers: ({ name }) =>
    `The controller on ${name} still answers. Take it back instead, which loses nothing.`,
  holdsController: ({ name }) => `${name} runs the controller. Take the controller back first.`,
  onlyMembersLeave: () =>
    'This is the admin’s computer, which keeps the lab’s backups. Take the controller back instead.',
  movedButSilent: ({ name, why }) =>
    `The lab has moved to ${name}, but its controller has not answered yet. Labyard keeps trying, and you can take the lab over again. ${say(why)}`,
  moveStopped: () => 'The move was stopped, and the controller is still on this computer.',
  noUpgrade: () => 'The controller is as new as this app.',
})

export const stationAuditEntries: Words<StationAuditEntries> = {
  controllerMoved: ({ node }) => `Moved the controller to ${node}.`,
  controllerReturned: ({ node }) => `Took the controller back from ${node}.`,
}
