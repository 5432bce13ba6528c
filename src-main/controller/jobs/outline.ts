import type { Job, Stage } from '../../model/job'
import { known } from '../../model/known'
import { Refusal } from '../../model/notices'
import type { Parameters } from '../../model/parameters'
import { combinationAt, indexAt, offsetOf, parameterNames } from '../../model/sweep'
import type { StageTable } from '../../store/stage-table'

/** Positions from `first` on. */
export type Span = Pick<Stage, 'first' | 'count'>

export const positionsIn = ({ first, count }: Span): number[] =>
  Array.from({ length: count }, (_, offset) => first + offset)

/** A job's stages, and the names and parameters of its tasks. */
export class Outline {
  private byName: Map<string | undefined, Stage> | undefined
  private chunk: { first: number; rows: string[][] } | undefined

  constructor(
    private readonly jobId: Job['id'],
    readonly stages: Stage[],
    private readonly table: StageTable,
  ) {}

  add(stage: Stage): void {
    this.stages.push(stage)
    this.byName?.set(stage.spec.stage, stage)
  }

  named(name: string | undefined): Stage | undefined {
    return (this.byName ??= new Map(this.stages.map((stage) => [stage.spec.stage, stage]))).get(name)
  }

  stageAt(position: number): Stage {
    let [low, high] = [0, this.stages.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if (known(this.stages[middle]).first <= position) low = middle
      else high = middle - 1
    }
    return known(this.stages[low])
  }

  indexAt(position: number): number {
    const { spec, first } = this.stageAt(position)
    return indexAt(spec.sweep, position - first)
  }

  /** Its index, after the name of its stage if there is one. A stage without a sweep lends its one task its name. */
  nameAt(position: number): string {
    const { stage, sweep } = this.stageAt(position).spec
    if (stage !== undefined && !sweep) return stage
    return `${stage === undefined ? '' : `${stage}/`}${this.indexAt(position)}`
  }

  /** The task with this name, or all those of the stage. */
  find(name: string): Span | undefined {
    const whole = this.named(name)
    if (whole) return whole
    const [, stageName, index] = /^(?:(.*)\/)?(\d+)$/.exec(name) ?? []
    const stage = index === undefined ? undefined : this.named(stageName)
    const offset = stage && offsetOf(stage.spec.sweep, Number(index))
    return stage && offset !== undefined ? { first: stage.first + offset, count: 1 } : undefined
  }

  span(name: string | number): Span {
    const span = this.find(String(name))
    if (!span) throw new Refusal('unknownTask', { id: this.jobId, task: String(name) }, 'task')
    return span
  }

  /** Without a name, the first. */
  positionOf(name: string | number | undefined): number {
    return name === undefined ? 0 : this.span(name).first
  }

  valuesAt(position: number): string[] {
    const { spec, first } = this.stageAt(position)
    if (!spec.sweep || 'ranges' in spec.sweep) return []
    if ('grid' in spec.sweep) return combinationAt(spec.sweep.grid, position - first)
    if (!this.chunk?.rows[position - this.chunk.first])
      this.chunk = this.table.rowsAround(this.jobId, position)
    return known(this.chunk.rows[position - this.chunk.first])
  }

  parametersAt(position: number): Parameters {
    const names = parameterNames(this.stageAt(position).spec.sweep)
    return this.valuesAt(position).map((value, column) => [known(names[column]), value])
  }
}
