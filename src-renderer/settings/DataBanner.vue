<script setup lang="ts">
import { HardDrive } from '@lucide/vue'
import { RouterLink, useRoute } from 'vue-router'
import { say, t } from '../app/i18n'
import { useLive } from '../app/lab'

const route = useRoute()
const { data: view } = useLive('backups.list', ['backups'])
</script>

<template>
  <div v-if="view?.disk" class="banner warning" role="alert">
    <HardDrive /><span class="grow">{{ say(view.disk) }}</span>
  </div>
  <div v-else-if="view?.failure && route.path !== '/settings'" class="banner warning" role="alert">
    <HardDrive /><span class="grow">{{ t('backups.failing') }}</span>
    <RouterLink to="/settings">{{ t('backups.see') }}</RouterLink>
  </div>
</template>
