<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import type { NodeDetail } from '../../src-main/contract/views'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import CheckField from '../parts/CheckField.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'

const { node } = defineProps<{ node: NodeDetail }>()
defineEmits<{ close: [] }>()
const router = useRouter()
const deleteOutputs = ref(false)

async function remove(): Promise<void> {
  const { leftBehind } = await lab.call('nodes.remove', {
    name: node.name,
    outputs: deleteOutputs.value ? 'delete' : 'keep',
  })
  await router.push({ path: '/nodes', query: { left: leftBehind ?? undefined } })
}
</script>

<template>
  <ConfirmDialog
    :title="t('nodes.removeQuestion', { name: node.name })"
    :confirm="t('nodes.remove')"
    :work="remove"
    @close="$emit('close')"
  >
    <p>{{ t(node.problem?.code === 'declaredLost' ? 'nodes.forgetLead' : 'nodes.removeLead') }}</p>
    <CheckField
      v-if="node.hasOutputs"
      v-model="deleteOutputs"
      :label="t('nodes.deleteOutputs')"
      :hint="t('nodes.outputsHint', { folder: node.root })"
    />
  </ConfirmDialog>
</template>
