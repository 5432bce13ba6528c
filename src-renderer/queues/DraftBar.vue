<script setup lang="ts">
import { CircleAlert } from '@lucide/vue'
import { computed, ref } from 'vue'
import { rebalance } from '../../src-main/model/queues/edits'
import { say, t } from '../app/i18n'
import { useQueues } from './context'
import TrialDialog from './trial/TrialDialog.vue'

const { problems, typos, queues, reviewing, select, edit, discard } = useQueues()
const problem = computed(() => problems.value[0])
const isUnsound = computed(() => Boolean(problem.value) || typos.size > 0)
const isTrying = ref(false)
const queue = computed(() => queues.value.find(({ path }) => path === (problem.value?.queue ?? 'root')))

function mend(): void {
  const [at, cause] = [queue.value, problem.value]
  if (at && cause?.code === 'guaranteesDoNotAddUp') edit(() => rebalance(at.config, cause.params.label))
}
</script>

<template>
  <div class="banner" :class="{ danger: isUnsound }">
    <template v-if="problem">
      <CircleAlert />
      <span class="grow" role="alert"
        >{{ say(problem) }}
        {{ problems.length > 1 ? t('queues.moreProblems', problems.length - 1) : '' }}</span
      >
      <button v-if="problem.code === 'guaranteesDoNotAddUp'" @click="mend">
        {{ t('queues.rebalance') }}
      </button>
      <button v-else-if="queue" @click="select(queue)">
        {{ t('queues.show', { queue: queue.config.name }) }}
      </button>
    </template>
    <span v-else class="grow">{{ t(typos.size > 0 ? 'queues.typos' : 'queues.draft') }}</span>
    <button @click="discard">{{ t('queues.discard') }}</button>
    <button :disabled="isUnsound" @click="isTrying = true">{{ t('trial.title') }}</button>
    <button class="primary" :disabled="isUnsound" @click="reviewing = true">
      {{ t('queues.review') }}
    </button>
  </div>
  <TrialDialog v-if="isTrying" @close="isTrying = false" />
</template>
