<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import type { NodeDetail } from '../../src-main/contract/views'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import ModalDialog from '../parts/ModalDialog.vue'

const { node } = defineProps<{ node: NodeDetail }>()
defineEmits<{ close: [] }>()
const router = useRouter()
const action = useAction()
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
  <ModalDialog :title="t('nodes.removeQuestion', { name: node.name })" @close="$emit('close')">
    <ActionForm :action="action" :work="remove">
      <p v-if="node.problem?.code === 'declaredLost'">{{ t('nodes.forgetLead') }}</p>
      <template v-else>
        <p>{{ t('nodes.removeLead') }}</p>
        <CheckField
          v-if="node.hasOutputs"
          v-model="deleteOutputs"
          :label="t('nodes.deleteOutputs')"
          :hint="t('nodes.outputsHint', { folder: node.root })"
        />
      </template>
      <template #buttons>
        <button class="primary" :disabled="action.busy">{{ t('nodes.remove') }}</button>
        <button type="button" @click="$emit('close')">{{ t('app.cancel') }}</button>
      </template>
    </ActionForm>
  </ModalDialog>
</template>
