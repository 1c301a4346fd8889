__forceinline__ void cudaGridDependencySynchronize() { __kjit_wait_for_launch(); }
__forceinline__ void cudaTriggerProgrammaticLaunchCompletion() { __kjit_trigger_launch(); }
