export interface SimulationNotices {
  scenarioNotJson: { file: string; detail: string }
  badScenario: { place: string; detail: string }
  scenarioKeysIgnored: { keys: string[] }
  simulationTooLong: { most: number }
  afterUnplaced: Record<string, never>
}
