<script setup lang="ts">
import type { Station } from '../../src-main/model/station'
import { t } from '../app/i18n'
import CopyLine from '../parts/CopyLine.vue'
import { joinAddress, submitLine } from './address'

defineProps<{ address: Station['address'] }>()
</script>

<template>
  <CopyLine :label="t('membership.address')" :text="joinAddress(address)" />
  <CopyLine :label="t('membership.fingerprint')" :text="address.fingerprint" />
  <CopyLine :label="t('membership.submitLine')" :text="submitLine(address)" />
</template>
