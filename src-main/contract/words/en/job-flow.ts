import type { Requirement } from '../../../model/job'
import type { DriverErrors, JobEndings, JobErrors, JobWaits } from '../../../model/job-notices'
import { exactMoment } from '../../../model/moment'
import type { Notice } from '../../../model/notices'
import { formatMemory } from '../../../model/units'
import type { Words } from '../catalogue'
import { count } from './jobs'
import { recoveryWaits } from './recovery'

const KINDS = { folder: 'the folder', conda: 'the conda environment', venv: 'the venv' }
const required = ({ kind, name }: Requirement): string =>
  `${KINDS[kind]} ${kind === 'conda' || /^[/~]/.test(name) ? name : `~/${name}`}`

type Nesting = 'inStage' | 'someRefused'

export const jobFlow = (
  inWords: (why: Notice) => string,
): Words<JobWaits & JobEndings & Pick<JobErrors, Nesting>> => ({
  inStage: ({ stage, why }) => `In the stage ${stage}: ${inWords(why)}`,
  someRefused: ({ refused, all, id, why }) =>
    `That was done for ${all - refused} of ${all} jobs. Job ${id}${refused > 1 ? ', for one,' : ''} was left as it is: ${inWords(why)}`,
  forInsiders: () => 'Something that it needs is missing on the nodes. Its member can see what.',
  ...recoveryWaits,
  held: () => 'It is on hold until someone releases it.',
  awaitingJob: ({ id, on }) => `It waits for job ${id} to ${on === 'end' ? 'end' : 'succeed'}.`,
  startsLater: ({ at }) => `It is set to start at ${exactMoment(at)}.`,
  atOnceLimit: ({ most }) => `It runs at most ${count(most, 'task')} at once.`,
  backingOff: ({ at }) => `A task failed, and is tried again from ${exactMoment(at)}.`,
  gatheringInputs: ({ stage }) => `The inputs of its stage ${stage} are being fetched from the nodes.`,
  inputsDelayed: ({ stage, why }) => `Its stage ${stage} waits for its inputs. ${inWords(why)}`,
  lookingFor: (requirement) => `It waits to hear which nodes have ${required(requirement)}.`,
  noNodeHasItYet: (requirement) =>
    `No node that it may use has ${required(requirement)}. It starts soon after one does.`,
  lacksDiskSpace: ({ node, neededMiB }) =>
    `It would fit on ${node}, but its files need ${formatMemory(neededMiB)} of free disk there.`,

  ranAsEdited: () =>
    'It was edited after the restored backup was made, and has run as edited. This earlier version runs only if you rerun it.',
  dependencyFailed: ({ id, state }) =>
    `It never started, because it needed job ${id} to succeed and that job ${state === 'failed' ? 'failed' : 'was cancelled'}.`,
  stageFailed: ({ stage, tasks }) =>
    `${count(tasks, 'task')} of the stage ${stage} failed, so the later stages did not start.`,
  inputsLost: ({ stage, why }) => `The stage ${stage} could not get its inputs. ${inWords(why)}`,
})

export const jobErrors: Words<Omit<JobErrors, Nesting>> = {
  badStageName: ({ name }) =>
    `"${name}" cannot name a stage or a request. Use 1 to 100 letters, digits and _ . - + =, starting with a letter or digit.`,
  twoEnvironments: () => 'Give a conda environment or a venv, not both.',
  commandUnused: () =>
    'Every stage has a command of its own, so this one would never run. Change a stage instead.',
  placeholdersLeft: ({ left, names }) =>
    `${left.join(', ')} will be left as written. The parameters are ${names.slice(0, 20).join(', ')}. A here-document or another language reads them from the environment.`,
  condaNotLoaded: ({ name }) =>
    `A job's shell does not load conda, so "conda activate" may fail. Give ${name} as the job's conda environment instead.`,
  slurmLinesUnread: ({ file }) =>
    `The #SBATCH lines of ${file} are not read this way. Submit it with --script.`,
  repeatedStage: ({ name }) => `Two stages are named ${name}.`,
  driverIsOneTask: () => 'A driver is one task that asks for the others, so it has no sweep and no stages.',
  uploadOrFolder: () =>
    'A job runs in a copy of an attached folder or in a folder on the nodes. Give only one.',
  outputOutside: ({ pattern }) =>
    `The output "${pattern}" must lie inside the working folder. Write it like results/*.csv, without .. or a leading /.`,
  noNodeHasIt: ({ others, ...requirement }) =>
    `No node that it may use has ${required(requirement)}.${others.length > 0 ? ` They have: ${others.join(', ')}.` : ''}`,
  dependencyCycle: ({ ids }) => `Jobs cannot wait for each other in a circle: ${ids.join(' → ')}.`,
  hasStarted: ({ id }) => `Job ${id} has started, so it can no longer be edited. Submit a copy.`,
  nothingToRerun: ({ id }) => `Job ${id} has no failed or cancelled task to rerun.`,
  beingCancelled: ({ id }) => `Job ${id} is being cancelled. Try again when it has ended.`,
  notEnded: ({ id }) => `Job ${id} has not ended. Cancel it or wait, then try again.`,
  unknownTemplate: ({ name }) => `You have no template named ${name}.`,
  tooManyTemplates: ({ most }) => `A member may keep ${most} templates. Remove one first.`,
}

export const driverErrors: Words<DriverErrors> = {
  driverUsage: ({ detail }) => `${detail}. Run "labyard-driver help" to see how it is used.`,
  requestDiffers: ({ name }) =>
    `The name ${name} was used for another request. Repeat that one, or choose a new name.`,
  unknownRequest: ({ name }) => `This job has no request or task named ${name}.`,
  tooManyShapes: ({ most }) =>
    `A job's unfinished requests may differ in resources and placement in ${most} ways. Wait for some to end.`,
  noRackFits: () => 'No rack has a node that could run these tasks. An admin gives nodes their racks.',
  driverIsEnding: () => 'This job is ending, and takes no more requests.',
}

export const driverHelp = `Usage: labyard-driver COMMAND

  request NAME [options] -- PROGRAM ARG…   ask for tasks; repeating it changes nothing
  request NAME [options] --shell 'LINE'
      --count N, --array RANGES, --at-once N, --retries N
      --cpus N, --memory SIZE, --gpus N, --gpu-memory SIZE, --gpu-model WORDS, --time LIMIT
      --node NAME, --rack NAME, --prefer, --label LABEL, --same-rack
      --env NAME=value, --output PATTERN
  tasks [NAME…] [--json]          print each task's name, state, node and exit code
  wait [NAME…] [--any] [--json]   the same, once they have ended; exits 1 if one failed
  log TASK                        print the last MiB of a task's log
  fetch NAME…                     copy the outputs of those that succeeded to $LABYARD_INPUTS/TASK
  release NAME…                   cancel tasks that are no longer needed
  exclude NODE…, include NODE…    keep this job's tasks off nodes, or let them back
  nodes [--json]                  print each node's name, state, rack and label
  progress PERCENT [MESSAGE]      say how far the job has come

NAME is a request, or one of its tasks as in trial/3.
`
