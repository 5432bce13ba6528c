import type { CondaEnvironment } from '../executor'
import { parseEnvironments } from '../readings/conda'
import { within, type Probes } from './probes'

const DEADLINE_MS = 30_000
const MOST_PATHS = 200

/** Asks a node what it has. Questions that come together share a probe. Undefined is no answer. */
export class Finder {
  private readonly asked = new Map<string, ((exists: boolean | undefined) => void)[]>()
  private isAsking = false
  private conda: Promise<CondaEnvironment[] | undefined> | undefined

  constructor(private readonly probes: Probes) {}

  has(path: string): Promise<boolean | undefined> {
    return new Promise((resolve) => {
      this.asked.set(path, [...(this.asked.get(path) ?? []), resolve])
      if (!this.isAsking) void this.ask()
    })
  }

  environments(): Promise<CondaEnvironment[] | undefined> {
    return (this.conda ??= within(DEADLINE_MS, this.probes.run('conda'))
      .then((lines) => lines && parseEnvironments(lines))
      .finally(() => (this.conda = undefined)))
  }

  private async ask(): Promise<void> {
    this.isAsking = true
    while (this.asked.size > 0) {
      const batch = [...this.asked].slice(0, MOST_PATHS)
      for (const [path] of batch) this.asked.delete(path)
      const lines = await within(DEADLINE_MS, this.probes.run('paths', ...batch.map(([path]) => path)))
      batch.forEach(([, waiters], number) =>
        waiters.forEach((resolve) =>
          resolve(lines?.includes(`${number} 0`) || (lines?.includes(`${number} 1`) ? false : undefined)),
        ),
      )
    }
    this.isAsking = false
  }
}
