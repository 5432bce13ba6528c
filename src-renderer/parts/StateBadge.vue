<script setup lang="ts">
import {
  Ban,
  CircleCheck,
  CircleHelp,
  CirclePause,
  CirclePlay,
  CircleX,
  Clock,
  Hourglass,
  TriangleAlert,
  Unplug,
} from '@lucide/vue'
import type { Component } from 'vue'
import type { JobState } from '../../src-main/model/job'
import type { NodeState } from '../../src-main/model/node'
import { t } from '../app/i18n'

defineProps<{ state: JobState | NodeState }>()

const LOOKS: Record<JobState | NodeState, [Component, string]> = {
  waiting: [Clock, 'warning'],
  running: [CirclePlay, 'accent'],
  paused: [CirclePause, 'warning'],
  unknown: [CircleHelp, 'warning'],
  succeeded: [CircleCheck, 'good'],
  failed: [CircleX, 'danger'],
  cancelled: [Ban, 'muted'],
  ready: [CircleCheck, 'good'],
  unreachable: [Unplug, 'danger'],
  draining: [Hourglass, 'warning'],
  unhealthy: [TriangleAlert, 'warning'],
}
</script>

<template>
  <span class="badge" :style="{ color: `var(--${LOOKS[state][1]})` }">
    <component :is="LOOKS[state][0]" />{{ t(`states.${state}`) }}
  </span>
</template>

<style scoped>
.badge {
  display: inline-flex;
  align-items: center;
  gap: 5px;
  font-size: 13px;
  font-weight: 600;
  white-space: nowrap;
  vertical-align: top;
}
</style>
