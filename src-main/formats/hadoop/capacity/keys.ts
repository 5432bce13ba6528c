export const YARN = 'yarn.scheduler.capacity.'
export const PREEMPTION = 'yarn.resourcemanager.monitor.capacity.preemption.'
export const MONITOR_ENABLED = 'yarn.resourcemanager.scheduler.monitor.enable'
export const MINIMUM_ALLOCATION = 'yarn.scheduler.minimum-allocation-mb'
export const HADOOP1 = 'mapred.capacity-scheduler.'

export const MAX_WEIGHT = 10_000
