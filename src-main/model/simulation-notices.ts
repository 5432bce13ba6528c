type None = Record<string, never>

export interface SimulationNotices {
  scenarioNotJson: { file: string; detail: string }
  scenarioNotUtf8: { file: string }
  badScenario: { place: string; detail: string }
  scenarioKeysIgnored: { keys: string[] }
  simulationTooLong: { most: number }
  afterUnplaced: None
  nothingToReplay: None
  tooMuchToReplay: { most: number }
  replayTooSlow: { minutes: number }
  replayStopped: None
  noReplays: None
}
