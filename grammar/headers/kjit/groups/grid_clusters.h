// Inside grid_group.
__NO_CLUSTERS static dim3 dim_clusters();
__NO_CLUSTERS static dim3 cluster_index();
__NO_CLUSTERS static unsigned long long num_clusters();
__NO_CLUSTERS static unsigned long long cluster_rank();
