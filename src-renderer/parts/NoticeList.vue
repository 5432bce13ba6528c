<script setup lang="ts">
import type { Notice } from '../../src-main/model/notices'
import { say } from '../app/i18n'

defineProps<{ notices: Notice[] }>()
</script>

<template>
  <ul v-if="notices.length > 0" class="banner warning">
    <li v-for="(notice, index) in notices" :key="index">{{ say(notice) }}</li>
  </ul>
</template>

<style scoped>
ul {
  display: block;
  max-height: 22vh;
  overflow: auto;
  padding-left: 26px;
  overflow-wrap: anywhere;
}
</style>
