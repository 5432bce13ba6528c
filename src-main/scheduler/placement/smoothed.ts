const HELD_READINGS = 3

/**
 * A measure of use. A rise counts at once. A fall is ignored for two readings and then counts by half with
 * each, so a pause in someone's work draws no burst, and a load that comes and goes does not open and close a node.
 */
export class Smoothed {
  value = 0
  private recent: number[] = []

  add(measured: number): void {
    this.recent = [...this.recent.slice(1 - HELD_READINGS), measured]
    const peak = Math.max(0, ...this.recent)
    this.value = Math.floor(Math.max(peak, (this.value + peak) / 2))
  }

  /** For a look between two readings, which must not hasten a fall. */
  raise(measured: number): void {
    if (measured > this.value) this.add(measured)
  }
}
