<script setup lang="ts">
import { computed } from 'vue'
import { isLeaf, stoppedBy } from '../../src-main/model/queues/tree'
import { formatResources } from '../../src-main/model/units'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import ShareStanding from '../parts/ShareStanding.vue'
import TableHead from '../parts/TableHead.vue'
import HistoryCharts from '../use/HistoryCharts.vue'
import QueueAccess from './QueueAccess.vue'
import { useQueues } from './context'

const { selected, live, propose } = useQueues()
const { isAdmin } = useStanding()
const view = computed(() => live.value.get(selected.value.path))
const stopper = computed(() => stoppedBy(selected.value))
const toggleStopped = () =>
  propose(() => (selected.value.config.stopped = selected.value.config.stopped ? undefined : true))
</script>

<template>
  <div class="row">
    <h2 class="grow">{{ selected.path }}</h2>
    <button v-if="isAdmin" @click="toggleStopped">
      {{ t(selected.config.stopped ? 'queues.start' : 'queues.stop') }}
    </button>
  </div>
  <p v-if="stopper" class="banner warning">{{ t('queues.stoppedBy', { queue: stopper.path }) }}</p>
  <dl v-if="view" class="facts">
    <div v-for="term in ['guaranteed', 'maximum', 'used', 'wanted'] as const" :key="term">
      <dt>{{ t(`queues.parts.${term}`) }}</dt>
      <dd>{{ formatResources(view[term]) }}</dd>
    </div>
    <div>
      <dt>{{ t('terms.fairShare') }}</dt>
      <dd><ShareStanding :holding="view" /></dd>
    </div>
    <div v-if="isLeaf(selected)">
      <dt>{{ t('queueSettings.ordering') }}</dt>
      <dd>{{ t(`queueChoices.${selected.settings.ordering}`) }}</dd>
    </div>
  </dl>
  <table v-if="view?.members.length" :aria-label="t('members.title')">
    <TableHead :terms="['member', 'fairShare']" />
    <tbody>
      <tr v-for="member in view.members" :key="member.name">
        <td class="wide">
          <strong>{{ member.name }}</strong>
          <small class="muted">{{ t('queues.holds', { amount: formatResources(member.used) }) }}</small>
        </td>
        <td><ShareStanding :holding="member" /></td>
      </tr>
    </tbody>
  </table>
  <QueueAccess />
  <HistoryCharts v-if="view" :of="{ queue: view.path }" />
</template>

<style scoped>
.facts {
  grid-template-columns: 1fr 1fr;
}
td small {
  display: block;
}
</style>
