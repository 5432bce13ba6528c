<script setup lang="ts">
import { refAutoReset } from '@vueuse/core'
import { t } from '../app/i18n'
import { local } from '../app/local'

const SHOWN_MS = 1500
const { text } = defineProps<{ text: string; label: string }>()
const isCopied = refAutoReset(false, SHOWN_MS)

async function copy(): Promise<void> {
  await local('copy', text)
  isCopied.value = true
}
</script>

<template>
  <button type="button" @click="copy">{{ isCopied ? t('app.copied') : label }}</button>
</template>
