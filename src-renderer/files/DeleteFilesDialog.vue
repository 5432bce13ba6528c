<script setup lang="ts">
import { ref } from 'vue'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { forEachJob } from '../jobs/bulk'
import CheckField from '../parts/CheckField.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'

const { ids } = defineProps<{ ids: number[] }>()
defineEmits<{ close: [] }>()
const evenUncollected = ref(false)
const remove = () =>
  forEachJob(ids, (id) => lab.call('files.delete', { id, evenUncollected: evenUncollected.value }))
</script>

<template>
  <ConfirmDialog
    :title="t('files.deleteQuestion', { id: ids[0], count: ids.length }, ids.length)"
    :confirm="t('files.delete')"
    :work="remove"
    @close="$emit('close')"
  >
    <p>{{ t('files.deleteLead') }}</p>
    <CheckField v-model="evenUncollected" :label="t('files.evenUncollected')" />
  </ConfirmDialog>
</template>
