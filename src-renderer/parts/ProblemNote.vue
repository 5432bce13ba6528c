<script setup lang="ts">
import { CircleAlert } from '@lucide/vue'
import type { Notice } from '../../src-main/model/notices'
import { say } from '../app/i18n'

defineProps<{ problem: Notice | null | undefined }>()
</script>

<template>
  <p v-if="problem" class="banner danger" role="alert">
    <CircleAlert /><span class="grow">{{ say(problem) }}</span>
  </p>
</template>

<style scoped>
span {
  white-space: pre-line;
}
</style>
