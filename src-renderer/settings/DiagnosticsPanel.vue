<script setup lang="ts">
import { ref } from 'vue'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { local } from '../app/local'
import ActionForm from '../parts/ActionForm.vue'

const action = useAction()
const isSaved = ref(false)

async function save(): Promise<void> {
  isSaved.value = false
  isSaved.value = await local(
    'saveText',
    'labyard-diagnostics.json',
    await lab.call('diagnostics.collect', {}),
  )
}
</script>

<template>
  <ActionForm :action="action" :work="save" class="panel narrow" :aria-label="t('diagnostics.title')">
    <h2>{{ t('diagnostics.title') }}</h2>
    <p class="muted">{{ t('diagnostics.holds') }}</p>
    <p class="muted">{{ t('diagnostics.omits') }}</p>
    <template #buttons>
      <button :disabled="action.busy">
        {{ t(action.busy ? 'diagnostics.collecting' : 'diagnostics.save') }}
      </button>
      <span v-if="isSaved" class="muted" role="status">{{ t('app.saved') }}</span>
    </template>
  </ActionForm>
</template>
