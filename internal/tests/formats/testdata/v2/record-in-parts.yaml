apiVersion: v1
data:
  record-4ac2a698.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-42","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-42","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-43","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-43","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-44","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-44","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-45","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-45","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-46","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-46","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-47","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-47","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-48","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-48","removal":"delete"}]}],"next":"record-dd107f10.json"}'
  record-6b9f3188.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-23","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-23","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-24","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-24","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-25","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-25","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-26","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-26","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-27","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-27","removal":"delete"}]}],"next":"record-fc4de800.json"}'
  record-54b453c0.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-56","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-56","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-57","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-57","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-58","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-58","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-59","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-59","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-60","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-60","removal":"delete"}]}],"next":"record-e1fd95a0.json"}'
  record-75e9c4d0.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-37","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-37","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-38","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-38","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-39","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-39","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-40","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-40","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-41","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-41","removal":"delete"}]}],"next":"record-4ac2a698.json"}'
  record-1269a970.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-4","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-4","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-5","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-5","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-6","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-6","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-7","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-7","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-8","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-8","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-9","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-9","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-10","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-10","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-11","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-11","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-12","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-12","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-13","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-13","removal":"delete"}]}],"next":"record-ded6f7e8.json"}'
  record-dd107f10.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-49","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-49","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-50","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-50","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-51","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-51","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-52","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-52","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-53","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-53","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-54","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-54","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-55","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-55","removal":"delete"}]}],"next":"record-54b453c0.json"}'
  record-ded6f7e8.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-14","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-14","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-15","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-15","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-16","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-16","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-17","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-17","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-18","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-18","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-19","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-19","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-20","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-20","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-21","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-21","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-22","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-22","removal":"delete"}]}],"next":"record-6b9f3188.json"}'
  record-e1fd95a0.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-61","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-61","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-62","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-62","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-63","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-63","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-64","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-64","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-65","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-65","removal":"delete"}]},{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"record-in-parts","name":"task","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Succeeded\",\"container\":\"app\"}]"}}]}'
  record-fc4de800.json: '{"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-28","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-28","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-29","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-29","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-30","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-30","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-31","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-31","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-32","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-32","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-33","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-33","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-34","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-34","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-35","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-35","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-36","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-36","removal":"delete"}]}],"next":"record-75e9c4d0.json"}'
  record.json: '{"version":2,"components":[{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-0","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-0","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-1","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-1","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-2","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-2","removal":"delete"}]},{"name":"resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-3","objects":[{"version":"v1","kind":"ConfigMap","namespace":"record-in-parts","name":"long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-3","removal":"delete"}]}],"next":"record-1269a970.json"}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:record-4ac2a698.json: {}
        f:record-6b9f3188.json: {}
        f:record-54b453c0.json: {}
        f:record-75e9c4d0.json: {}
        f:record-1269a970.json: {}
        f:record-dd107f10.json: {}
        f:record-ded6f7e8.json: {}
        f:record-e1fd95a0.json: {}
        f:record-fc4de800.json: {}
        f:record.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/owner: {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2027-01-02T11:10:53Z"
  name: deploykit-owner-170240a90193
  namespace: record-in-parts
  resourceVersion: "325"
  uid: 550d947f-490e-4bc7-92b9-58c2a2a704a7
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-0
    deploykit.io/digest: 790c32e22bcf9daebb51f39f0d4a2695
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-0
  namespace: record-in-parts
  resourceVersion: "246"
  uid: 29090792-ca2d-465f-8851-1866914a957d
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-1
    deploykit.io/digest: 7109d7d7958dd249899d188f2e5ceaa1
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-1
  namespace: record-in-parts
  resourceVersion: "249"
  uid: af91625e-bcbd-4b59-81bb-5f6365549add
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-10
    deploykit.io/digest: 0b4e3a0edb2a7b86d8ce3a797e634037
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-10
  namespace: record-in-parts
  resourceVersion: "253"
  uid: 73acdde7-b781-4a28-a9de-1d89cad1c010
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-11
    deploykit.io/digest: 05f0c39030eff46c7bb3dd3acca95a6b
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-11
  namespace: record-in-parts
  resourceVersion: "255"
  uid: cde09c08-78ac-41bd-9c7c-c3b3598dc4e6
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-12
    deploykit.io/digest: 9b6e915159175b2658b6abe12dc4e330
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-12
  namespace: record-in-parts
  resourceVersion: "257"
  uid: 053728c4-6149-4dca-a848-698a5a1c153b
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-13
    deploykit.io/digest: bc386af25558a117188697d2248f3469
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-13
  namespace: record-in-parts
  resourceVersion: "260"
  uid: 7e9d2d63-8d28-4ac0-b917-3b0bffcd2db2
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-14
    deploykit.io/digest: 88c69c83c4109fbcd5fc8f3d4d4108cf
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-14
  namespace: record-in-parts
  resourceVersion: "261"
  uid: d8e645b1-43e3-411f-a867-01fa8fa2d7f2
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-15
    deploykit.io/digest: b39912895f8d3e0b1f688e88ef851033
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-15
  namespace: record-in-parts
  resourceVersion: "263"
  uid: 8275fe54-7858-471b-a9e6-b78bb6c7437d
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-16
    deploykit.io/digest: f0e6faa325653f377aa3fb5aff4c2383
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-16
  namespace: record-in-parts
  resourceVersion: "267"
  uid: f69ed9be-dae2-4b04-9b5e-c87f634d053c
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-17
    deploykit.io/digest: 95fd071cffb40c93d8a2e0ef91f46757
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-17
  namespace: record-in-parts
  resourceVersion: "266"
  uid: 56ae5634-ff9a-4028-a44b-6c9f36a29867
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-18
    deploykit.io/digest: 12e152d7eb59b5f04ad2361d6499e80d
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-18
  namespace: record-in-parts
  resourceVersion: "265"
  uid: 3671f73c-28f3-4a4e-a7a4-cf3687a1dc3a
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-19
    deploykit.io/digest: 6b4d2ef33b39299880f0b5cf240bd65b
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-19
  namespace: record-in-parts
  resourceVersion: "264"
  uid: af58c8f6-ad65-498c-a25d-246d3d25efd6
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-2
    deploykit.io/digest: 40cebf27342ac5efa34b4e28271d629c
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-2
  namespace: record-in-parts
  resourceVersion: "247"
  uid: f3838dec-ba9d-442a-9eca-46c9c9a67a18
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-20
    deploykit.io/digest: e100002281666cad551901b7d63a6163
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-20
  namespace: record-in-parts
  resourceVersion: "262"
  uid: e697d76a-dfaa-44cc-954a-62801dccba6b
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-21
    deploykit.io/digest: 2bdb11115a178f821dd4fec63115e397
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-21
  namespace: record-in-parts
  resourceVersion: "268"
  uid: 2ca68015-6eb0-4e8f-b99e-a5d317b48c32
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-22
    deploykit.io/digest: 35db599a874438718d84111697a5dd27
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-22
  namespace: record-in-parts
  resourceVersion: "274"
  uid: a442c2a8-7be6-40a0-81f0-2495f5243091
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-23
    deploykit.io/digest: 98bea7c1f3b5c1c1325ff137cda8e57f
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-23
  namespace: record-in-parts
  resourceVersion: "273"
  uid: ee315507-b638-427a-bc23-23c0abd07441
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-24
    deploykit.io/digest: 17c2ca5d8761809dadcfe5ed5d115141
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-24
  namespace: record-in-parts
  resourceVersion: "270"
  uid: 299ef71b-6b71-408b-814f-2d554b9c38fc
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-25
    deploykit.io/digest: bb8e5e3aa067c8fd50ce678b861b4679
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-25
  namespace: record-in-parts
  resourceVersion: "271"
  uid: 46861da4-1367-4654-b81b-aae524d3334d
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-26
    deploykit.io/digest: 6b225a48bdc914b7397c53de7be0ef7e
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-26
  namespace: record-in-parts
  resourceVersion: "272"
  uid: b5b141f1-b1ca-45b8-bb0c-d44ad321bad2
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-27
    deploykit.io/digest: ced547309e47408bf2459b4e7452092d
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-27
  namespace: record-in-parts
  resourceVersion: "269"
  uid: b55ad80d-e285-4c0c-a564-c6eca60b65de
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-28
    deploykit.io/digest: b027646ab77c27c0408b88d030e00bbb
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-28
  namespace: record-in-parts
  resourceVersion: "275"
  uid: c1795f98-8dcf-48ac-a31d-80258f1ae595
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-29
    deploykit.io/digest: 220a8adb1349e9b3c9b820df463d5ea3
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-29
  namespace: record-in-parts
  resourceVersion: "279"
  uid: 043c9e3a-7887-4252-870a-c8f95e6e8c71
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-3
    deploykit.io/digest: c6a645f31aa67ec35708fcd70dbb27c1
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-3
  namespace: record-in-parts
  resourceVersion: "248"
  uid: 92609c9f-4b1d-4bb5-934e-71ef5f7bf2f9
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-30
    deploykit.io/digest: 812d93ac4e09dd205db2c00feba85b19
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-30
  namespace: record-in-parts
  resourceVersion: "277"
  uid: 4fdcf70a-d0c7-4c35-82c7-1809eb156f09
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-31
    deploykit.io/digest: bf550faab81a64b1144b18a2c70421f0
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-31
  namespace: record-in-parts
  resourceVersion: "285"
  uid: f9664aaf-4621-41d9-87e9-ea8e98c3dc8c
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-32
    deploykit.io/digest: 5a59c888534613cf4a94459f1e235937
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-32
  namespace: record-in-parts
  resourceVersion: "283"
  uid: 5702c060-cb58-4a7c-9a3a-e2ced85329ae
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-33
    deploykit.io/digest: ba0a4482ddba36721389a6cace42b614
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-33
  namespace: record-in-parts
  resourceVersion: "281"
  uid: dbbe6452-0a3d-4e7d-a562-4c450354da10
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-34
    deploykit.io/digest: 37378703c28383a342fb438e42d0162d
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-34
  namespace: record-in-parts
  resourceVersion: "280"
  uid: 007790d9-8cb6-4775-b53f-a1ac3846a4d2
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-35
    deploykit.io/digest: e6df41de305addd8b2b67ddde357aba0
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-35
  namespace: record-in-parts
  resourceVersion: "278"
  uid: a8f4279f-66e2-499e-81f9-1f2578410446
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-36
    deploykit.io/digest: 3ac082ddb19f996ef0a4a12593bf37dc
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-36
  namespace: record-in-parts
  resourceVersion: "284"
  uid: b0f6e613-8f7c-4cd0-bdbf-9b265a0f7dc6
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-37
    deploykit.io/digest: 9128353a8be33eb7cd572092c8c9ae78
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-37
  namespace: record-in-parts
  resourceVersion: "286"
  uid: f6c08bd6-885d-4f51-a7f0-2d03d8df7b21
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-38
    deploykit.io/digest: f9f123dcab529c1687a469f3fcad6c36
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-38
  namespace: record-in-parts
  resourceVersion: "293"
  uid: c7841840-e4b0-4e64-892a-2ee0c2ac47bd
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-39
    deploykit.io/digest: a58ef1996f37d37110d1db6241b41392
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-39
  namespace: record-in-parts
  resourceVersion: "296"
  uid: 32a2e1eb-e66b-4746-ab0d-852762d66edd
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-4
    deploykit.io/digest: 701619dab24d3396e4fe3f4851da3a65
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-4
  namespace: record-in-parts
  resourceVersion: "244"
  uid: 00201eb2-5e74-426d-9d9e-f363fc9dc9e5
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-40
    deploykit.io/digest: d1a1d9d96f1e1c1bd7b417caa058e5e9
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-40
  namespace: record-in-parts
  resourceVersion: "294"
  uid: b24b5c85-00d3-422e-84c6-2a27fae6b90d
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-41
    deploykit.io/digest: f0aea708a14c11863233036e325d589b
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-41
  namespace: record-in-parts
  resourceVersion: "295"
  uid: 1e1f9edb-70f3-4957-a719-615fd9b3efbe
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-42
    deploykit.io/digest: 48d65f50c854a56cb605a964679ac43d
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-42
  namespace: record-in-parts
  resourceVersion: "292"
  uid: c520bf10-e4f9-4f61-a690-b726c9618b4f
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-43
    deploykit.io/digest: 9b059843b80f855910e71438c7cb3c3f
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-43
  namespace: record-in-parts
  resourceVersion: "288"
  uid: f76b0de1-f499-4d68-9683-74012f493464
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-44
    deploykit.io/digest: b7c220311f4b20bde02430a0565f2b7b
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-44
  namespace: record-in-parts
  resourceVersion: "297"
  uid: 07aa5480-aa08-4d60-9f28-60994fde456f
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-45
    deploykit.io/digest: b69da30b0753c6742d313c2edd3ea880
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-45
  namespace: record-in-parts
  resourceVersion: "290"
  uid: 6bd77869-6957-44d3-b8a3-631f9fde88d4
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-46
    deploykit.io/digest: 901080a3bf781867e8005531658d6a96
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-46
  namespace: record-in-parts
  resourceVersion: "299"
  uid: b0a978ba-8ebd-4922-9333-6940a5e7b7e1
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-47
    deploykit.io/digest: 98a4d240e058d2e811af19362ce3b91f
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-47
  namespace: record-in-parts
  resourceVersion: "302"
  uid: fea4cefc-ebc1-405e-a53b-21dbcee8d3d2
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-48
    deploykit.io/digest: 28ac5f5953d9c4fa3557a392f9ff1bae
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-48
  namespace: record-in-parts
  resourceVersion: "308"
  uid: 4624edc9-827b-4128-acb6-3a5c7d4b6b48
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-49
    deploykit.io/digest: 52abe672f2deb179632b790f9d4deb70
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-49
  namespace: record-in-parts
  resourceVersion: "304"
  uid: 3be9340c-efa1-418c-9f57-50f97e2fed76
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-5
    deploykit.io/digest: 0e71d065c73a510adb5769514d2c6db7
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-5
  namespace: record-in-parts
  resourceVersion: "245"
  uid: 23a71e6e-40b2-436c-8fd3-bae935d63160
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-50
    deploykit.io/digest: 16a23b8a7f7fdb36fabd571b9a03d034
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-50
  namespace: record-in-parts
  resourceVersion: "303"
  uid: 7fa6eb69-5103-42dc-b57b-7623a3b1f03d
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-51
    deploykit.io/digest: c9ff819b9e695b57c7668255891c97ca
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-51
  namespace: record-in-parts
  resourceVersion: "301"
  uid: 0e2bad08-d187-4cb8-bfe3-8bc1d89aad65
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-52
    deploykit.io/digest: 76c9c0c0788a63aeca6a4f427a5fe3e9
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-52
  namespace: record-in-parts
  resourceVersion: "306"
  uid: cd0eb10d-71a1-4ff5-b87d-6b2bc732370f
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-53
    deploykit.io/digest: 73ac25e6078dd112786e60d326e7a760
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-53
  namespace: record-in-parts
  resourceVersion: "305"
  uid: 6664e147-f473-4199-a538-b4c9f34f0dd7
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-54
    deploykit.io/digest: 11006ad8d5420077695a6edece6279df
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:51Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:51Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-54
  namespace: record-in-parts
  resourceVersion: "307"
  uid: 279f7c1a-cba6-4de7-85bb-1631ee24083b
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-55
    deploykit.io/digest: bae0e5dc217655d4a2567df8cd7e3a7b
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-55
  namespace: record-in-parts
  resourceVersion: "309"
  uid: 79fc5b65-9bc9-4068-a013-ec86dcc2304c
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-56
    deploykit.io/digest: 23da5cb18fcba7cc916f378b17da44d7
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-56
  namespace: record-in-parts
  resourceVersion: "310"
  uid: 00bc8299-0aee-46a5-9693-8a9cea1fa6e7
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-57
    deploykit.io/digest: 77b1bcf2e23cd72a490cfc5ef19fef81
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-57
  namespace: record-in-parts
  resourceVersion: "311"
  uid: fdbfcdac-12bb-42a6-b4a5-0fa3fe0a4cc5
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-58
    deploykit.io/digest: 5b7339002c758b6b6b551e0986ad1ea3
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-58
  namespace: record-in-parts
  resourceVersion: "314"
  uid: 5dc2d955-249a-4a64-92d5-1c33021697a5
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-59
    deploykit.io/digest: 03a3db4b03c7c29d91c0c251ec2a643f
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-59
  namespace: record-in-parts
  resourceVersion: "315"
  uid: 58a0b6ab-d103-4a5c-bf7f-3651630d5adf
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-6
    deploykit.io/digest: 145189bb77e7e042d4babb2b2da4fb7a
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-6
  namespace: record-in-parts
  resourceVersion: "243"
  uid: 54c48b8b-e170-4913-9aef-5d789fbd0797
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-60
    deploykit.io/digest: 06dc5b91cddece87dde8de786cc014d6
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-60
  namespace: record-in-parts
  resourceVersion: "316"
  uid: ec590e8a-648d-4f54-81bf-34c3f66a4fc2
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-61
    deploykit.io/digest: b6884775e7addd7dfd7a52c25922cd34
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-61
  namespace: record-in-parts
  resourceVersion: "312"
  uid: 3643d250-1d7f-491b-bc77-45accb38cd5e
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-62
    deploykit.io/digest: 71afec6a22f0ee84a214cdfde051fd9d
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-62
  namespace: record-in-parts
  resourceVersion: "317"
  uid: 9b66cc3d-0c60-4ba8-b877-bcb08cf8fb00
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-63
    deploykit.io/digest: 0fe5a90c81a567651215187c64b0c8fe
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-63
  namespace: record-in-parts
  resourceVersion: "313"
  uid: ade7e5bc-9be9-44d8-8f80-03153d363ebf
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-64
    deploykit.io/digest: 5bca0ce37c0d9b9b31786f518f8f4925
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-64
  namespace: record-in-parts
  resourceVersion: "319"
  uid: 15683dce-231e-4263-ade0-43ded4d0418a
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-65
    deploykit.io/digest: 55fe3014c49eda721f903afa2c04af86
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:52Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:52Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-65
  namespace: record-in-parts
  resourceVersion: "318"
  uid: 0de5edcd-ebc4-4cb3-9ea9-a7c504b47e5b
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-7
    deploykit.io/digest: 6cc1424674052e2568f692e015ae77bd
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-7
  namespace: record-in-parts
  resourceVersion: "251"
  uid: d0ab9ff7-9f81-46e8-b6c3-6cbc58bb8d3f
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-8
    deploykit.io/digest: 8e751fdf213952c4597e1967655021b1
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-8
  namespace: record-in-parts
  resourceVersion: "252"
  uid: deb18568-5f89-4ced-9bbb-afb55d91ba56
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-9
    deploykit.io/digest: c7df537fc1e22c9efad7475647c0f599
    deploykit.io/owner: test-operator///record-in-parts/owner/
  creationTimestamp: "2027-01-02T11:10:50Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2027-01-02T11:10:50Z"
  name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-9
  namespace: record-in-parts
  resourceVersion: "254"
  uid: 4924c186-4e88-4581-ba8a-94de209383a7
