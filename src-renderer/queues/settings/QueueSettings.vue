<script setup lang="ts">
import { Equal, Plus, Scale, Trash2 } from '@lucide/vue'
import { computed } from 'vue'
import { DEFAULTS, JOB_LIMITS, type JobLimit, type QueueConfig } from '../../../src-main/model/queues/config'
import { addChild, rebalance, removeQueue, shareEqually } from '../../../src-main/model/queues/edits'
import { t } from '../../app/i18n'
import QueueAccess from '../QueueAccess.vue'
import { useQueues } from '../context'
import AclField from './AclField.vue'
import FoldedGroup from './FoldedGroup.vue'
import LabSettings from './LabSettings.vue'
import SettingField from './SettingField.vue'
import { count, QUEUE_CODECS, type Codec } from './codecs'

type Key = keyof typeof QUEUE_CODECS
const { selected, label, select, edit } = useQueues()
const isParent = computed(() => selected.value.children.length > 0)
const usual = computed((): Partial<QueueConfig> => ({
  stopped: false,
  allowUnassigned: false,
  priority: 0,
  ...(selected.value.parent?.settings ?? DEFAULTS),
}))

const groups = computed((): Record<string, (Key | false)[]> => {
  const { config, settings, parent } = selected.value
  const isRoundRobin = settings.ordering === 'roundRobin'
  return {
    order: ['stopped', 'ordering', isRoundRobin && 'sliceSeconds', 'priorities', 'maxPriority'],
    sharing: [
      config.guarantee.unit === 'weight' && 'minimum',
      parent !== undefined && 'priority',
      isParent.value && 'childOrder',
      isParent.value && 'allowUnassigned',
    ],
    members: ['memberMinimumPercent', 'memberFactor', 'memberWeights', 'driverPercent'],
    preemption: [
      'preemptible',
      'warningSignal',
      'graceSeconds',
      'guaranteeTimeoutSeconds',
      'fairShareTimeoutSeconds',
      'fairShareThresholdPercent',
    ],
    protection: ['strictMemory', 'virtualMemoryRatio', 'logLimitMiB'],
    labels: ['labels', 'defaultLabel'],
  }
})

const set = (key: Key, value: unknown) => edit(() => Object.assign(selected.value.config, { [key]: value }))

function setLimit(which: 'limits' | 'memberLimits', key: JobLimit, value: number | undefined): void {
  const limits = { ...selected.value.config[which], [key]: value }
  set(which, Object.values(limits).some((limit) => limit !== undefined) ? limits : undefined)
}

function add(): void {
  const parent = selected.value
  let number = parent.children.length + 1
  while (parent.children.some(({ config }) => config.name === `queue${number}`)) number++
  let child = parent.config
  edit((plan) => (child = addChild(plan, parent, `queue${number}`)))
  select({ config: child, path: '' })
}
</script>

<template>
  <h2 class="grow heading">{{ selected.path }}</h2>
  <div class="row wrap">
    <button @click="add"><Plus />{{ t('queues.addInside') }}</button>
    <button v-if="selected.parent" class="danger" @click="edit((plan) => removeQueue(plan, selected))">
      <Trash2 />{{ t('queues.delete') }}
    </button>
    <template v-if="selected.parent?.children[1]">
      <button
        :title="t('queues.fitSiblingsHint')"
        @click="edit(() => selected.parent && rebalance(selected.parent.config, label, selected.config))"
      >
        <Scale />{{ t('queues.fitSiblings') }}
      </button>
      <button @click="edit(() => selected.parent && shareEqually(selected.parent.config, label))">
        <Equal />{{ t('queues.equalSiblings') }}
      </button>
    </template>
  </div>
  <small class="muted">{{ t('queues.guaranteeHint') }}</small>

  <FoldedGroup :title="t('queueGroups.access')" open>
    <AclField
      v-for="key in ['submitAcl', 'adminAcl'] as const"
      :key="key"
      :title="t(`queueSettings.${key}`)"
      :acl="selected.config[key]"
      @set="set(key, $event)"
    />
    <QueueAccess />
  </FoldedGroup>
  <FoldedGroup v-for="(keys, group) in groups" :key="group" :title="t(`queueGroups.${group}`)">
    <template v-for="key in keys">
      <SettingField
        v-if="key"
        :key="selected.path + key"
        :field="key"
        :path="selected.path"
        :codec="QUEUE_CODECS[key] as Codec<unknown>"
        :value="selected.config[key]"
        :usual="usual[key]"
        @set="set(key, $event)"
      />
    </template>
  </FoldedGroup>
  <FoldedGroup
    v-for="which in ['limits', 'memberLimits'] as const"
    :key="which"
    :title="t(`queueSettings.${which}`)"
  >
    <SettingField
      v-for="key in JOB_LIMITS"
      :key="selected.path + key"
      :field="`${which}.${key}`"
      :path="selected.path"
      :codec="count"
      :value="selected.config[which]?.[key]"
      @set="setLimit(which, key, $event)"
    />
  </FoldedGroup>
  <LabSettings />
</template>

<style scoped>
.heading {
  flex: none;
}
</style>
