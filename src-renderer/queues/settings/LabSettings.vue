<script setup lang="ts">
import { computed } from 'vue'
import { initialPlan, type QueuePlan } from '../../../src-main/model/queues/config'
import { isLeaf } from '../../../src-main/model/queues/tree'
import { t } from '../../app/i18n'
import { useQueues } from '../context'
import FoldedGroup from './FoldedGroup.vue'
import LabLimits from './LabLimits.vue'
import RulesField from './RulesField.vue'
import SettingField from './SettingField.vue'
import { LAB_CODECS, type Codec } from './codecs'

const USUAL = initialPlan()
const { shown, queues, edit } = useQueues()
const leaves = computed((): Codec<string> => ({
  format: String,
  choices: queues.value.filter(isLeaf).map(({ path }) => path),
}))
const set = (key: keyof QueuePlan, value: unknown) =>
  edit((plan) => Object.assign(plan, { [key]: value === undefined ? USUAL[key] : value }))
</script>

<template>
  <h3>{{ t('queues.wholeLab') }}</h3>
  <FoldedGroup :title="t('queueGroups.rules')">
    <SettingField
      field="defaultQueue"
      :codec="leaves"
      :value="shown.plan.defaultQueue"
      @set="set('defaultQueue', $event)"
    />
    <RulesField />
    <SettingField
      field="rulesOverride"
      :codec="LAB_CODECS.rulesOverride"
      :value="shown.plan.rulesOverride"
      @set="set('rulesOverride', $event)"
    />
  </FoldedGroup>
  <FoldedGroup :title="t('queueGroups.lab')">
    <SettingField
      v-for="key in ['compareBy', 'allocationUnitMiB', 'tolerancePercent', 'sharedLabels'] as const"
      :key="key"
      :field="key"
      :codec="LAB_CODECS[key] as Codec<unknown>"
      :value="shown.plan[key]"
      :usual="USUAL[key]"
      @set="set(key, $event)"
    />
  </FoldedGroup>
  <FoldedGroup :title="t('queueGroups.labLimits')"><LabLimits /></FoldedGroup>
</template>
