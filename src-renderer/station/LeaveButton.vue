<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'

const router = useRouter()
const isAsking = ref(false)

async function leave(): Promise<void> {
  await lab.call('computer.leave', {})
  await router.push('/')
}
</script>

<template>
  <button class="danger" @click="isAsking = true">{{ t('membership.leave.button') }}</button>
  <ConfirmDialog
    v-if="isAsking"
    :title="t('membership.leave.question')"
    :confirm="t('membership.leave.confirm')"
    :work="leave"
    @close="isAsking = false"
  >
    <p>{{ t('membership.leave.lead') }}</p>
  </ConfirmDialog>
</template>
