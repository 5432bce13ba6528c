import { execFile, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { PROJECT } from './lab'
import { firstAnswer, isInstalled } from './programs'

const PROGRAMS = ['munged', 'slurmctld', 'slurmd', 'sbatch', 'ip']
const NAMESPACES = ['--net', '--pid', '--uts', '--ipc', '--fork', '--kill-child', '--mount-proc']
const FIRST_PORT = 7001

/** Every wait that Slurm lets one take away. */
export const TUNED = [
  'SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,default_queue_depth=1000',
]

/** Real Slurm, with a network, processes, key and folders of its own. */
export class SlurmCluster {
  /** What its daemons have logged. */
  log = ''

  /** Why none can be started here, if so. */
  static get obstacle() {
    if (!PROGRAMS.every(isInstalled)) return 'not installed'
    return process.getuid() === 0 ? undefined : 'needs root'
  }

  /** Options: `nodes`; the `cpus` and `memoryMiB` of each; and `settings`, further lines of slurm.conf. It ends with `lab`. */
  static async start(lab, options = {}) {
    const cluster = new SlurmCluster(mkdtempSync(join(lab.folder, 'slurm-')), options)
    lab.cleanups.push(() => cluster.stop())
    return cluster.boot()
  }

  constructor(folder, { nodes = 1, cpus = 4, memoryMiB = 65_536, settings = [] }) {
    this.folder = folder
    /** Where commands run, and so where jobs leave their output. */
    this.home = join(folder, 'home')
    this.nodes = Array.from({ length: nodes }, (_, at) => `n${at}`)
    this.env = { PATH: process.env.PATH, HOME: this.home, SLURM_CONF: join(folder, 'slurm.conf') }
    for (const name of ['home', 'state', ...this.nodes.map((node) => `spool/${node}`)])
      mkdirSync(join(folder, name), { recursive: true })
    writeFileSync(join(folder, 'munge.key'), randomBytes(128), { mode: 0o600 })
    writeFileSync(join(folder, 'ended'), '')
    const config = [
      ...['ClusterName=test', 'SlurmctldHost=slurm(127.0.0.1)', 'SlurmUser=root'],
      ...['AuthInfo=socket=/run/munge.socket', 'SlurmdPidFile=/run/slurmd-%n.pid'],
      ...[`StateSaveLocation=${folder}/state`, `SlurmdSpoolDir=${folder}/spool/%n`],
      ...['JobCompType=jobcomp/filetxt', `JobCompLoc=${folder}/ended`],
      ...['SlurmctldDebug=error', 'SlurmdDebug=error', 'MailProg=/bin/true'],
      ...['ProctrackType=proctrack/linuxproc', 'TaskPlugin=task/none', 'SlurmdParameters=config_overrides'],
      ...['SelectType=select/cons_tres', 'SelectTypeParameters=CR_CPU_Memory', 'DefMemPerCPU=64'],
      'MaxArraySize=100001',
      ...settings,
      ...this.nodes.map(
        (name, at) =>
          `NodeName=${name} NodeHostname=localhost NodeAddr=127.0.0.1 Port=${FIRST_PORT + at} CPUs=${cpus} RealMemory=${memoryMiB}`,
      ),
      'PartitionName=all Nodes=ALL Default=YES',
    ]
    writeFileSync(this.env.SLURM_CONF, `${config.join('\n')}\n`)
  }

  async boot() {
    const script = join(PROJECT, 'test', 'lab', 'slurm.sh')
    this.process = spawn('unshare', [...NAMESPACES, 'sh', script, this.folder, ...this.nodes], {
      env: this.env,
    })
    this.stopped = once(this.process, 'close')
    for (const stream of [this.process.stdout, this.process.stderr])
      stream.on('data', (data) => (this.log += data))
    const failure = () => `Slurm did not start: ${this.log}`
    await firstAnswer(() => /^started$/m.test(this.log), 10, failure)
    const idleNodes = () => this.sh('sinfo --noheader --format="%t %D"').catch(() => '')
    await firstAnswer(async () => (await idleNodes()) === `idle ${this.nodes.length}`, 30, failure)
    return this
  }

  /** What a line prints in a terminal of the cluster. */
  async sh(line) {
    const spaces = `/proc/${this.process.pid}/ns`
    const entry = [
      ...[`--net=${spaces}/net`, `--uts=${spaces}/uts`, `--ipc=${spaces}/ipc`, `--mount=${spaces}/mnt`],
      ...[`--pid=${spaces}/pid_for_children`, `--wd=/proc/${this.process.pid}/root${this.home}`],
    ]
    const { stdout } = await promisify(execFile)('nsenter', [...entry, 'sh', '-c', line], { env: this.env })
    return stdout.trim()
  }

  /** The final state of each job and array task so far. Reading them costs Slurm nothing, as `squeue` would. */
  get endings() {
    return readFileSync(join(this.folder, 'ended'), 'utf8').match(/(?<= JobState=)\w+/g) ?? []
  }

  outputOf(id) {
    return readFileSync(join(this.home, `slurm-${id}.out`), 'utf8')
  }

  async stop() {
    this.process?.kill('SIGKILL')
    await this.stopped
  }
}
