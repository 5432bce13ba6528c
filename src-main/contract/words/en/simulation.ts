import type { SimulationNotices } from '../../../model/simulation-notices'
import type { Words } from '../catalogue'

export const simulationNotices: Words<SimulationNotices> = {
  scenarioNotJson: ({ file, detail }) => `${file} is not JSON. ${detail}`,
  scenarioNotUtf8: ({ file }) => `${file} is not UTF-8 text. Save it with the encoding UTF-8.`,
  badScenario: ({ place, detail }) => `The scenario is not valid${place && ` at ${place}`}. ${detail}`,
  scenarioKeysIgnored: ({ keys }) =>
    `These keys mean nothing in a scenario, and are ignored: ${keys.join(', ')}.`,
  simulationTooLong: ({ most }) =>
    `The simulation was given up after ${most.toLocaleString('en')} scheduling passes. Long tasks in short time slices are the usual cause.`,
  nothingToReplay: () => 'No job from the last seven days has run, so there is nothing to replay.',
  tooMuchToReplay: ({ most }) =>
    `The last seven days hold more than ${most.toLocaleString('en')} tasks, which is too many to replay.`,
  replayTooSlow: ({ minutes }) => `The replay was given up after ${minutes} minutes.`,
  replayStopped: () => 'The replay was stopped, or another has taken its place.',
  noReplays: () => 'This controller cannot replay its history.',
  afterUnplaced: () => 'It waits for a job that could not run.',
}
