import { Document, isScalar, visit } from 'yaml'
import type { JobDescription } from '../../contract/submission'
import { exactMoment } from '../../model/moment'
import { formatArray, formatParameter, type Parameter, type Sweep } from '../../model/sweep'
import { exactDuration, exactMemory, exactRate } from '../../model/units'
import type { JobKey } from './job-keys'
import { cleanText } from './text'

type Keys = Partial<Record<JobKey, unknown>>

const given = <T>(value: T | undefined, write: (value: T) => unknown) =>
  value === undefined ? undefined : write(value)

/** In a list, 1..5 would be read back as a range. The text form can quote it. */
const valuesOf = ({ name, values }: Parameter) =>
  values.some((value) => value.includes('..'))
    ? formatParameter({ name, values }).slice(name.length + 1)
    : values

function sweepKeys(sweep: Sweep): Keys {
  if ('ranges' in sweep) return { array: formatArray(sweep.ranges) }
  if ('table' in sweep) return { table: [sweep.table.columns, ...sweep.table.rows] }
  return { grid: Object.fromEntries(sweep.grid.map((parameter) => [parameter.name, valuesOf(parameter)])) }
}

function keysOf(job: JobDescription): Keys {
  const { command, environment, sweep } = job
  const after = (on: 'success' | 'end') => {
    const ids = job.after?.filter((other) => other.on === on).map(({ id }) => id)
    return ids?.length ? ids : undefined
  }
  return {
    name: job.name,
    ...(command &&
      ('argv' in command ? { command: command.argv } : { command: command.shell, args: command.args })),
    upload: job.folder,
    workdir: job.workdir,
    ...(environment && { [environment.kind]: environment.name }),
    setup: job.setup,
    env: job.env,
    outputs: job.outputs,
    cpus: given(job.cpuMilli, (milli) => milli / 1000),
    memory: given(job.memoryMiB, exactMemory),
    gpus: job.gpus,
    'gpu-memory': given(job.gpuMemoryMiB, exactMemory),
    'gpu-model': job.gpuModel,
    'disk-rate': given(job.diskRate, exactRate),
    'network-rate': given(job.networkRate, exactRate),
    time: given(job.timeLimitSeconds, exactDuration),
    queue: job.queue,
    as: job.member,
    priority: job.priority,
    restartable: job.restartable,
    node: job.node,
    rack: job.rack,
    prefer: job.preferred,
    label: job.label,
    exclude: job.exclude,
    after: after('success'),
    'after-any': after('end'),
    start: given(job.startAt, exactMoment),
    hold: job.held,
    driver: job.driver,
    retries: job.retries,
    'at-once': job.atOnce,
    ...(sweep && sweepKeys(sweep)),
    stages: job.stages?.map(keysOf),
  }
}

/** A job file that reads back as `job`. One that could not be read, such as a very large one, is refused. */
export function writeJobFile(job: JobDescription): string {
  const document = new Document(keysOf(job), { aliasDuplicateObjects: false })
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar)
    },
    Scalar(key, scalar) {
      const text = typeof scalar.value === 'string' ? scalar.value : ''
      // The library's unquoted forms can misread a line break in a list, or leading white space.
      if (typeof key === 'number' ? text.includes('\n') : /^\s/.test(text)) scalar.type = 'QUOTE_DOUBLE'
    },
  })
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true })
  return cleanText(text, 'jobFile')
}
