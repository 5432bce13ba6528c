import type { SimulationNotices } from '../../../model/simulation-notices'
import type { Words } from '../catalogue'

export const simulationNotices: Words<SimulationNotices> = {
  scenarioNotJson: ({ file, detail }) => `${file} is not JSON. ${detail}`,
  badScenario: ({ place, detail }) => `The scenario is not valid${place && ` at ${place}`}. ${detail}`,
  scenarioKeysIgnored: ({ keys }) =>
    `These keys mean nothing in a scenario, and are ignored: ${keys.join(', ')}.`,
  simulationTooLong: ({ most }) =>
    `The simulation was given up after ${most.toLocaleString('en')} scheduling passes. Long tasks in short time slices are the usual cause.`,
  afterUnplaced: () => 'It waits for a job that could not run.',
}
