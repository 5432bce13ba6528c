import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { STATION_FILES, type Station } from '../../model/station'
import { databaseIn } from '../../store/backup-shelf'

const textOf = (file: string): string | undefined =>
  existsSync(file) ? readFileSync(file, 'utf8') : undefined

/** A station's files, as its own program finds them. */
export class StationFolder {
  readonly data: string
  readonly database: string
  readonly launcher: string
  readonly stationFile: string
  /** Holds the time until which it is not to serve. */
  readonly pauseFile: string

  constructor(readonly path: string) {
    this.data = join(path, STATION_FILES.data)
    this.database = databaseIn(this.data)
    this.launcher = join(path, 'run')
    this.stationFile = join(path, 'station.json')
    this.pauseFile = join(path, 'paused')
  }

  get station(): Station {
    return JSON.parse(readFileSync(this.stationFile, 'utf8')) as Station
  }

  get pausedUntil(): number {
    return Number(textOf(this.pauseFile) ?? 0)
  }

  /** What the last controller that ended had printed. */
  get lastOutput(): string {
    return textOf(join(this.path, 'log')) ?? ''
  }

  /** `absent` also stands for a program that another has replaced. */
  dutyOf(program: string): 'serve' | 'wait' | 'absent' {
    if (!textOf(this.launcher)?.includes(program)) return 'absent'
    return existsSync(this.database) && Date.now() >= this.pausedUntil ? 'serve' : 'wait'
  }
}
