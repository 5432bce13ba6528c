<script setup lang="ts">
import { Download, File, Folder, RefreshCw } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { JobDetail, TaskView } from '../../src-main/contract/job-views'
import { exactPattern } from '../../src-main/model/placeholders'
import { hasFolders } from '../../src-main/model/retention'
import { formatBytes } from '../../src-main/model/units'
import { formatMoment, t } from '../app/i18n'
import { useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import ProblemNote from '../parts/ProblemNote.vue'

const { job, task, attempt } = defineProps<{ job: JobDetail; task: TaskView; attempt: number }>()
defineEmits<{ download: [only: string[]] }>()
const SHOWN = 500
const inside = ref<string[]>([])
const { data: rule } = useLive('retention.get', ['settings'])
const { isAdmin, ownName } = useStanding()
const mayBrowse = computed(() => isAdmin.value || job.runsAs === ownName.value)
const [id, name] = [job.id, task.name]
const {
  data: listing,
  problem,
  refresh,
} = useLive('files.list', [], () =>
  mayBrowse.value ? { id, task: name, attempt, path: inside.value.join('/') } : null,
)
</script>

<template>
  <section class="panel stack" :aria-label="t('files.title')">
    <div class="row">
      <h2>{{ t('files.title') }}</h2>
      <div class="grow">
        <button
          v-for="(part, depth) in mayBrowse ? [t('terms.workdir'), ...inside] : []"
          :key="depth"
          class="plain"
          :disabled="depth === inside.length"
          @click="inside = inside.slice(0, depth)"
        >
          {{ part }} /
        </button>
      </div>
      <button v-if="mayBrowse" @click="refresh"><RefreshCw />{{ t('files.refresh') }}</button>
      <slot />
    </div>
    <p v-if="!hasFolders(job.files)" class="muted">{{ t(`fileStates.${job.files}`) }}</p>
    <p v-else-if="!mayBrowse" class="muted">{{ t('files.othersAccount', { member: job.runsAs }) }}</p>
    <ProblemNote v-else-if="problem" :problem="problem" />
    <p v-else-if="listing?.entries.length === 0" class="muted">{{ t('files.none') }}</p>
    <div v-if="listing?.entries.length && !problem" class="scrolls">
      <table>
        <tbody>
          <tr v-for="entry in listing.entries.slice(0, SHOWN)" :key="entry.name">
            <td class="wide">
              <button v-if="entry.isFolder" class="plain" @click="inside = [...inside, entry.name]">
                <Folder />{{ entry.name }}
              </button>
              <span v-else class="row name"
                ><File /><span class="grow">{{ entry.name }}</span></span
              >
            </td>
            <td class="muted">{{ entry.isFolder ? '' : formatBytes(entry.size) }}</td>
            <td class="muted">{{ formatMoment(entry.modifiedAt) }}</td>
            <td>
              <button
                class="plain"
                :aria-label="t('files.downloadOne', { name: entry.name })"
                @click="$emit('download', [exactPattern([...inside, entry.name].join('/'))])"
              >
                <Download />
              </button>
            </td>
          </tr>
        </tbody>
      </table>
      <p v-if="listing.entries.length > SHOWN" class="muted">
        {{ t('files.more', listing.entries.length - SHOWN + listing.more) }}
      </p>
    </div>
    <small v-if="rule && hasFolders(job.files)" class="muted">
      <strong v-if="job.files !== 'kept'">{{ t(`fileStates.${job.files}`) }}.</strong>
      {{ job.spec?.workdir ? t('files.ownFolder') : t('retention', { rule }) }}
    </small>
  </section>
</template>

<style scoped>
td {
  padding-block: 2px;
  vertical-align: middle;
}
.name {
  gap: 6px;
  padding: 0 7px;
}
</style>
