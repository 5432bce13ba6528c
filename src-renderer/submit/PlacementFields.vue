<script setup lang="ts">
import { computed } from 'vue'
import type { NodeView } from '../../src-main/contract/views'
import { t } from '../app/i18n'
import CheckField from '../parts/CheckField.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import { draft } from './draft'

const { nodes } = defineProps<{ nodes: NodeView[] }>()
const inUse = (key: 'rack' | 'label') =>
  [...new Set(nodes.flatMap(({ settings }) => settings[key] ?? []))].sort()
const [racks, labels] = [computed(() => inUse('rack')), computed(() => inUse('label'))]
</script>

<template>
  <div class="columns">
    <SelectField
      v-model="draft.node"
      name="node"
      :label="t('terms.node')"
      :options="nodes.map(({ name }) => name)"
      :empty="t('submit.anyNode')"
    />
    <SelectField
      v-model="draft.rack"
      name="rack"
      :label="t('terms.rack')"
      :options="racks"
      :empty="t('submit.any')"
    />
    <SelectField
      v-model="draft.label"
      name="label"
      :label="t('terms.label')"
      :options="labels"
      :empty="t('submit.queuesOwn')"
    />
    <TextField
      v-model="draft.exclude"
      name="exclude"
      :label="t('terms.exclude')"
      :placeholder="t('submit.excludeHint')"
    />
  </div>
  <CheckField
    v-if="draft.node || draft.rack"
    v-model="draft.preferred"
    :label="t('submit.prefer')"
    :hint="t('submit.preferHint')"
  />
</template>
